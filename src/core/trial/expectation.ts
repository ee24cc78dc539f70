// The rate that a check expects, as the text that its file holds: a comparison and a percentage, such as ">=80%".
import type { Proportion } from './statistics.ts'

const EXPECTATION = /^(>=|<=|>|<)?\s*(\d+(?:\.\d+)?|\.\d+)\s*(%?)$/
const WORDS = new Map([
  ['always', '>=100%'],
  ['never', '<=0%'],
])

export const EXPECTATION_RULE = 'a rate such as ">=80%", "<0.2", "always" or "never"'

/** A rate with no comparison is a bound on its own side of one half: 0.8 is at least 80%, and 0.2 is at most 20%. */
function parse(text: string): { comparison: string; percent: number } | undefined {
  const [, comparison, digits, sign] = EXPECTATION.exec(WORDS.get(text) ?? text.trim()) ?? []
  const percent = Number(sign ? digits : `${digits}e2`)
  if (!(percent <= 100)) return undefined
  return { comparison: comparison ?? (percent >= 50 ? '>=' : '<='), percent }
}

/** `text` in its standard spelling, or undefined if it is no expectation. */
export function readExpectation(text: string): string | undefined {
  const parsed = parse(text)
  return parsed && `${parsed.comparison}${parsed.percent}%`
}

/** The side of one half that was seen. */
export const expectationFrom = ({ matched, answered }: Proportion): string =>
  matched * 2 >= answered ? '>=50%' : '<50%'

/** `expectation` is one that `readExpectation` accepts. */
export function meetsExpectation({ matched, answered }: Proportion, expectation: string): boolean {
  const { comparison, percent } = parse(expectation)!
  const excess = matched * 100 - percent * answered
  return excess === 0 ? comparison.endsWith('=') : excess > 0 === comparison.startsWith('>')
}
