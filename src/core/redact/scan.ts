import { type Plain, plainOf } from './plain.ts'
import { RULES } from './rules.ts'
import { searchFor, type SecretSearch } from './search.ts'
import { merge, type SecretSpan } from './spans.ts'
import { COLOURED_KEYS } from './vendors.ts'

/** What the rules find in one text. */
export interface Scan {
  plain: Plain
  /** In the plain text, sorted and disjoint. */
  spans: SecretSpan[]
  /** In the original: keys that only a change of colour sets apart from the word before them. */
  coloured: SecretSpan[]
}

const SHORTEST_MATCH = 4

let findPlain: SecretSearch | undefined
let findColoured: SecretSearch | undefined

export function scan(text: string): Scan {
  const plain = plainOf(text)
  const spans = text.length < SHORTEST_MATCH ? [] : (findPlain ??= searchFor(RULES))(plain.text)
  const hasColours = plain.text !== text && /\[[\d;]{0,16}[mK]/.test(text)
  return { plain, spans: merge(spans), coloured: hasColours ? (findColoured ??= searchFor(COLOURED_KEYS))(text) : [] }
}
