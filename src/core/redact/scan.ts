import { type Plain, plainOf } from './plain.ts'
import { RULES } from './rules.ts'
import { type Search, searchFor } from './search.ts'
import { merge, type Span } from './spans.ts'
import { COLOURED_KEYS } from './vendors.ts'

/** What the rules find in one text. */
export interface Scan {
  plain: Plain
  /** In the plain text, sorted and disjoint. */
  spans: Span[]
  /** In the original: keys that only a change of colour sets apart from the word before them. */
  coloured: Span[]
}

const SHORTEST_MATCH = 4

let findPlain: Search | undefined
let findColoured: Search | undefined

export function scan(text: string): Scan {
  const plain = plainOf(text)
  const spans = text.length < SHORTEST_MATCH ? [] : (findPlain ??= searchFor(RULES))(plain.text)
  const hasColours = plain.text !== text && /\[[\d;]{0,16}[mK]/.test(text)
  return { plain, spans: merge(spans), coloured: hasColours ? (findColoured ??= searchFor(COLOURED_KEYS))(text) : [] }
}
