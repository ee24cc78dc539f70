// Turns what an experiment drops into Rerun's edits, which keep a request valid.
import type { Part } from '../../request/parts.ts'
import { dropPart, type RequestEdit, type Splice } from '../edit.ts'
import { type EditableRequest, textsOfPart } from '../editable.ts'
import { type Drop, isDropped } from './drop.ts'
import type { RequestPiece } from './pieces.ts'

/** Left in a reply that stays. DeepSeek refuses a call without reasoning, and reasoning is not sent without a call or text. */
const EMPTIED = '…'

/** A call is dropped by way of its result, which is among the results that follow its reply. */
function wholeEdit(parts: Part[], { kind, part, passage }: RequestPiece): RequestEdit {
  if (kind !== 'call') return dropPart(part)
  const { callId } = parts[part].passages[passage]
  for (let next = part + 1; next < parts.length && parts[next].label.role !== 'assistant'; next++) {
    if (parts[next].label.callId === callId) return dropPart(next)
  }
  return dropPart(part)
}

/** One splice for each run of dropped sentences. A run takes the space after it, and at the end the rest of the text. */
function cutsIn(sentences: RequestPiece[], isGone: boolean[], length: number): Splice[] {
  const splices: Splice[] = []
  for (const [at, { part, passage, from }] of sentences.entries()) {
    if (!isGone[at]) continue
    const next = sentences.at(at + 1)
    // Sentences of different lines may have a line number between them, which must stay.
    const to = !next
      ? length
      : next.line === sentences[at].line && next.line !== undefined
        ? next.from
        : sentences[at].to
    if (isGone[at - 1]) splices.at(-1)!.to = to
    else splices.push({ kind: 'splice', part, passage, from, to, text: '' })
  }
  return splices
}

function editsOfPart(request: EditableRequest, pieces: RequestPiece[], gone: Set<RequestPiece>): RequestEdit[] {
  const { part } = pieces[0]
  const isReplyThatStays = request.parts[part].label.role === 'assistant' && pieces.some((piece) => !gone.has(piece))
  const wholes = pieces.filter((piece) => piece.kind !== 'text' && gone.has(piece))
  const cuts = textsOfPart(request, part).flatMap(({ passage, text }) => {
    const sentences = pieces.filter((piece) => piece.kind === 'text' && piece.passage === passage)
    const isGone = sentences.map((piece) => gone.has(piece))
    const splices = cutsIn(sentences, isGone, text.length)
    return isReplyThatStays && !isGone.includes(false) ? splices.map((each) => ({ ...each, text: EMPTIED })) : splices
  })
  return [...wholes.map((piece) => wholeEdit(request.parts, piece)), ...cuts]
}

export function editsForDrop(request: EditableRequest, pieces: RequestPiece[], drop: Drop): RequestEdit[] {
  const gone = new Set(pieces.filter((_, piece) => isDropped(pieces, drop, piece)))
  return [...Map.groupBy(pieces, ({ part }) => part).values()]
    .filter((ofPart) => ofPart.some((piece) => gone.has(piece)))
    .flatMap((ofPart) => editsOfPart(request, ofPart, gone))
}
