// A request as the list of things that a search can drop, in the order in which the model reads them.
import type { Part } from '../../request/parts.ts'
import { type EditableRequest, textsOfPart } from '../editable.ts'
import { sentencesOf } from './sentences.ts'

export interface RequestPiece {
  /**
   * `text` is a sentence or a line. The others are dropped whole: a tool `call` with its arguments, a tool's
   * `definition` with its parameters, and a user's message that has an `attachment`.
   */
  kind: 'text' | 'call' | 'definition' | 'attachment'
  /** Indexes into the request's parts and into that part's passages, and offsets in that passage. */
  part: number
  passage: number
  from: number
  to: number
  line?: number
  /** An earlier piece that takes this one along when it is dropped: the call of a result, the tool of a description. */
  holder?: number
}

/** The pieces of a part that are not text. The definition of `keptTool` is none: a model cannot call a tool that it lacks. */
function wholePieces({ label, passages }: Part, part: number, keptTool: string | undefined): RequestPiece[] {
  const ofKind = (kind: RequestPiece['kind'], isOne: (type: string) => boolean) =>
    passages.flatMap(({ type, text }, passage) =>
      isOne(type) ? { kind, part, passage, from: 0, to: text.length } : [],
    )
  if (label.role === 'assistant') return ofKind('call', (type) => type === 'tool-call')
  if (label.role === 'user') return ofKind('attachment', (type) => type !== 'text').slice(0, 1)
  return label.role === 'definition' && label.name !== keptTool ? ofKind('definition', () => true) : []
}

/** A reply's calls are listed ahead of its text, since its reasoning cannot be sent without them. */
export function piecesOf(request: EditableRequest, keptTool?: string): RequestPiece[] {
  const pieces: RequestPiece[] = []
  const calls = new Map<string | undefined, number>()
  for (const [part, content] of request.parts.entries()) {
    const { label, passages } = content
    const wholes = wholePieces(content, part, keptTool)
    const holder = label.role === 'tool' ? calls.get(label.callId) : wholes.length > 0 ? pieces.length : undefined
    for (const whole of wholes) {
      if (whole.kind === 'call') calls.set(passages[whole.passage].callId, pieces.length)
      pieces.push(whole)
    }
    for (const { passage, text, isJson } of textsOfPart(request, part)) {
      const standsAlone = label.role === 'assistant' && passages[passage].type === 'text'
      for (const sentence of isJson ? [] : sentencesOf(text)) {
        pieces.push({ kind: 'text', part, passage, ...sentence, holder: standsAlone ? undefined : holder })
      }
    }
  }
  return pieces
}

export const pieceText = (parts: Part[], { part, passage, from, to }: RequestPiece): string =>
  parts[part].passages[passage].text.slice(from, to)
