import { type Plain, plainOf } from './plain.ts'
import { RULES } from './rules.ts'
import { merge, type Rule, type Span } from './spans.ts'
import { COLOURED_KEY } from './vendors.ts'

/** What the rules find in one text. */
export interface Scan {
  plain: Plain
  /** In the plain text, sorted and disjoint. */
  spans: Span[]
  /** In the original: keys that only a change of colour sets apart from the word before them. */
  coloured: Span[]
}

/** A label at the very end of one secret can introduce the next, so a rule resumes this far before that end. */
const OVERLAP = 12
const SHORTEST_MATCH = 4

function apply({ pattern, locate }: Rule, text: string, spans: Span[]): Span[] {
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const found = locate(text, match)
    if (!found) continue
    const count = spans.length
    if (Array.isArray(found)) for (const span of found) spans.push(span)
    else spans.push(found)
    if (spans.length > count) pattern.lastIndex = Math.max(pattern.lastIndex, spans[spans.length - 1].to - OVERLAP)
  }
  return spans
}

export function scan(text: string): Scan {
  const plain = plainOf(text)
  const spans: Span[] = []
  if (text.length >= SHORTEST_MATCH) for (const rule of RULES) apply(rule, plain.text, spans)
  const hasColours = plain.text !== text && /\[[\d;]{0,16}[mK]/.test(text)
  return { plain, spans: merge(spans), coloured: hasColours ? apply(COLOURED_KEY, text, []) : [] }
}
