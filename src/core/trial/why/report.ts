// What a search found, in terms of the session: texts and places, and not numbers of pieces.
import { isRecord, parseJson } from '../../json.ts'
import type { Attempt, MessageEntry } from '../../log/index.ts'
import { surfaceBefore } from '../../log/surface.ts'
import { type Masker, withMasks } from '../../redact/index.ts'
import { numbered } from '../../request/parts.ts'
import type { Proportion } from '../statistics.ts'
import type { TokensSpent } from '../tally.ts'
import { cutKeeping } from './belief.ts'
import { type Drop, dropAt, dropKey } from './drop.ts'
import { pieceText, type RequestPiece } from './pieces.ts'
import type { SearchFinding } from './search.ts'
import { listedFile } from './sentences.ts'
import type { SearchLedger, Study } from './study.ts'

export interface PiecePlace {
  kind: RequestPiece['kind']
  /** As in a part's label, with `reasoning` for that passage of a reply. */
  role: string
  /** Its message's place among the messages, from 1, and when the session gained that message. */
  message?: number
  turn?: number
  step?: number
  /** The tool that is defined, is called, or gave the result. */
  tool?: string
  /** Who injected the message. */
  source?: string
  file?: string
  /** In the file if dsh's `read` listed one, and otherwise in the text. */
  line?: number
}

export interface NamedCause {
  text: string
  where: PiecePlace
  with: Proportion
  without: Proportion
}

export interface SearchReport extends Pick<SearchFinding, 'verdict' | 'halted'> {
  causes: NamedCause[]
  /** Where a search that ended early would go on looking: the stretch that holds 90% of the probability. */
  region?: { pieces: number; from: PiecePlace; to: PiecePlace }
  /** All calls with the whole request, and with everything dropped that can be. */
  whole: Proportion
  bare: Proportion
  pieces: number
  calls: number
  failed: number
  failure?: string
  tokens?: TokensSpent
}

/** Messages are copied on their way into a request, but each copy keeps its source. */
function entryOf({ request }: Study, attempt: Attempt, number: number | undefined): MessageEntry | undefined {
  if (request.kind !== 'chat' || number === undefined) return undefined
  const { source } = request.neutral.messages[number - 1]
  return surfaceBefore(attempt).find(({ message }) => message.source === source)
}

function fileOf({ request, pieces }: Study, piece: RequestPiece): string | undefined {
  const call = piece.kind === 'call' ? piece : pieces[piece.holder ?? -1]
  const input = call?.kind === 'call' ? parseJson(pieceText(request.parts, call)) : undefined
  const named = isRecord(input) && typeof input.file_path === 'string' ? input.file_path : undefined
  return named ?? listedFile(request.parts[piece.part].passages[piece.passage].text)
}

export function placeOfPiece(study: Study, attempt: Attempt, index: number): PiecePlace {
  const piece = study.pieces[index]
  const { label, passages } = study.request.parts[piece.part]
  const passage = passages[piece.passage]
  const message = numbered(study.request.parts)[piece.part]
  const entry = entryOf(study, attempt, message)
  return {
    kind: piece.kind,
    role: passage.type === 'reasoning' ? 'reasoning' : label.role,
    message,
    turn: entry?.turn || undefined,
    step: entry?.step || undefined,
    tool: passage.name ?? label.name,
    source: label.role === 'definition' ? undefined : label.detail,
    file: label.role === 'tool' || piece.kind === 'call' ? fileOf(study, piece) : undefined,
    line: piece.line,
  }
}

function countAt({ observations }: SearchLedger, drop: Drop): Proportion {
  const results = observations.filter((each) => each.result !== 'failed' && dropKey(each.drop) === dropKey(drop))
  return { matched: results.filter(({ result }) => result === 'matched').length, answered: results.length }
}

/** A secret is looked for in the whole passage, since one line of a key does not look like a secret by itself. */
function maskedText({ request, pieces }: Study, index: number, { find }: Masker): string {
  const { part, passage, from, to } = pieces[index]
  const { text } = request.parts[part].passages[passage]
  const masks = find(text)
    .filter((mask) => mask.from < to && mask.to > from)
    .map((mask) => ({ ...mask, from: Math.max(mask.from, from) - from, to: Math.min(mask.to, to) - from }))
  return withMasks(text.slice(from, to), masks)
}

/** `report`, which is of `finding`, with its secrets masked. */
export function maskedReport(study: Study, finding: SearchFinding, report: SearchReport, masker: Masker): SearchReport {
  const causes = report.causes.map((cause, at) => ({
    ...cause,
    text: maskedText(study, finding.causes[at].piece, masker),
  }))
  return masker.redactJson({ ...report, causes })
}

export function reportSearch(
  study: Study,
  attempt: Attempt,
  ledger: SearchLedger,
  finding: SearchFinding,
): SearchReport {
  const { request, pieces } = study
  const { verdict, halted, chances } = finding
  const place = (piece: number) => placeOfPiece(study, attempt, piece)
  const causes = finding.causes.map(({ piece, ...counts }) => ({
    text: pieceText(request.parts, pieces[piece]),
    where: place(piece),
    ...counts,
  }))
  const [from, to] = chances?.length ? likelyStretch(chances) : []
  return {
    verdict,
    halted,
    causes,
    region: from === undefined ? undefined : { pieces: to! - from + 1, from: place(from), to: place(to!) },
    whole: countAt(ledger, dropAt(pieces.length, [], [])),
    bare: countAt(ledger, dropAt(0, [], [])),
    pieces: pieces.length,
    calls: ledger.calls,
    failed: ledger.observations.filter(({ result }) => result === 'failed').length,
    failure: ledger.failure,
    tokens: ledger.tokens,
  }
}

/** The first and the last piece of the middle 90% of the probability. */
export function likelyStretch(chances: Float64Array): [number, number] {
  const from = Math.min(cutKeeping(chances, 0.05), chances.length - 1)
  return [from, Math.max(from, cutKeeping(chances, 0.95) - 1)]
}
