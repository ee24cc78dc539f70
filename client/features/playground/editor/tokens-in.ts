import type { NodeId, Span } from '../../../../src/core/request/playground/spans.ts'
import type { TokenTable } from '../../../../src/core/tokens/table.ts'
import type { Stretch } from './on-screen.ts'

/** A generated token as it stands in the document. */
export interface PlacedToken extends Stretch, NodeId {
  table: TokenTable
  /** Its position in `table`. */
  index: number
  /** The document holds an alternative that the user chose in its place. */
  swapped: boolean
}

/** The tokens that touch a stretch, in order. One that an edit has cut into is no longer that token, and is left out. */
export function* tokensIn(
  spans: readonly Span[],
  { from, to }: Stretch,
  tablesOf: (run: number) => TokenTable[] | undefined,
): Generator<PlacedToken> {
  for (const [at, length, run, sample, offset, swapped] of spans) {
    if (at > to) return
    const table = at + length < from ? undefined : tablesOf(run)?.[sample]
    if (!table) continue
    const source = { run, sample, table, swapped: swapped === 1 }
    if (swapped) {
      const index = table.indexAt(offset)
      if (index !== -1) yield { from: at, to: at + length, index, ...source }
      continue
    }
    const shift = at - offset
    for (let index = table.indexFrom(Math.max(from - 1, at) - shift); index < table.count; index++) {
      const start = table.start(index) + shift
      const end = table.end(index) + shift
      if (start > to || end > at + length) break
      if (start >= at && end > start) yield { from: start, to: end, index, ...source }
    }
  }
}
