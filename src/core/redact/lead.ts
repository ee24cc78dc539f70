/* What the readers of labelled values share. */
import { fitsLabel, type SecretLabel } from './labels.ts'
import { isMixed, isScrambled, looksRandom } from './looks.ts'
import type { SecretSpan } from './spans.ts'
import { ENDS, type Value, valueAt, whole } from './values.ts'

/** A label, and what stands between its name and `from`, where a value may begin. */
export interface Lead {
  label: SecretLabel
  separator: string
  from: number
}

export const isStrong = ({ strength }: SecretLabel): boolean => strength === 'password' || strength === 'credential'

/** The value after a lead, if it fits the label and passes `test`. */
export function valueIf(
  text: string,
  { label, from }: Lead,
  test: (value: Value) => boolean,
  end = ENDS.word,
): SecretSpan | undefined {
  const value = valueAt(text, from, end)
  return value && test(value) && fitsLabel(label, value.start) ? whole(text, value, end) : undefined
}

const NOT_A_LITERAL = /\s|^[(\]*-]|[{<]\/?[a-z]+(?:[>}]|$)|^[A-Za-z_.]+[([]|^\d+[:,]\d/

/** Whether a word looks chosen as a secret. */
export const looksChosen = (word: string): boolean => word.length >= 6 && !NOT_A_LITERAL.test(word) && isMixed(word)

/**
 * Whether a value looks enough like a secret to be masked where the separator proves little, as a space or a comma
 * does. Most words in such places are prose or a list of names.
 */
export function carriesEvidence(label: SecretLabel, { start }: Value): boolean {
  if (start.length < 6) return false
  if (isStrong(label) && isScrambled(start)) return true
  if (label.strength === 'password') return looksChosen(start)
  return looksRandom(start, isStrong(label) ? 8 : 16) && !NOT_A_LITERAL.test(start)
}
