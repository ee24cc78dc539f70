// A character of several bytes can take several tokens. Its probability is the product of theirs.
import type { TokenRows } from './rows.ts'

/** A character has at most four bytes, so this many tokens beside its owner can hold a part of it. */
const MAX_PARTS = 3

const ownsNothing = (rows: TokenRows, index: number): boolean => rows.starts.at(index) === rows.ends.at(index)

/** Whether the token holds later bytes of a character that an earlier token began, and so owns. */
const trails = (rows: TokenRows, index: number): boolean =>
  index < rows.count && rows.continues(index) && ownsNothing(rows, index)

const isBlank = (rows: TokenRows, index: number): boolean =>
  ownsNothing(rows, index) && rows.sampledSpelling(index) === ''

/**
 * Whether the token holds early bytes of a character that a later token owns. vLLM spells such tokens as nothing, and
 * the last one as the whole character.
 */
function leads(rows: TokenRows, index: number): boolean {
  if (index < 0) return false
  let owner = index
  while (owner < rows.count && owner < index + MAX_PARTS && isBlank(rows, owner)) owner++
  if (owner === index || owner === rows.count || ownsNothing(rows, owner)) return false
  return rows.starts.at(owner) === rows.starts.at(index) && /[^\0-\x7f]/.test(rows.sampledSpelling(owner))
}

/** Whether the token holds only a part of a character that another token owns. */
export const isPart = (rows: TokenRows, index: number): boolean => trails(rows, index) || leads(rows, index)

/** The first and last of the tokens that together wrote the text which this one owns. */
export function coauthorsOf(rows: TokenRows, index: number): [first: number, last: number] {
  let [first, last] = [index, index]
  if (ownsNothing(rows, index)) return [first, last]
  while (leads(rows, first - 1)) first--
  while (trails(rows, last + 1)) last++
  return [first, last]
}
