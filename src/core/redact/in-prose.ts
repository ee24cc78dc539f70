/* Reads the value after a label in a sentence, or on the line after a prompt. In the examples, `V` is the secret. */
import { carriesEvidence, isStrong, type Lead, looksChosen, valueIf } from './lead.ts'
import { endsLine, LINE_BREAK, LINE_PREFIX, startsLine } from './lines.ts'
import { isKeyword, isPassphrase, isPredicate, isVariable, looksRandom } from './looks.ts'
import { endOf, matchesAt, type SecretSpan } from './spans.ts'
import { bareValue, type Value, whole } from './values.ts'

const SENTENCE_END = /[\r\n.,;!?"\\]/
const ENDS_CLAUSE = /[,.;)]| (?:and|but|so|if|now|btw|please|thanks|for|on|ok|can|could|i|use|try|then|[-–—(])(?:\W|$)/y
const AFTER_A_CHANGE = /(?<=(?:set|changed?|updated?|reset) (?:[\w']{1,16} ){0,3})/iy
const FOUR_WORDS = /(?:[a-z]{1,24} ){3}[a-z]/y

/** "Send the password to Alice" gives no value, and "change the password to …" does. */
const givesValue = (text: string, { label, separator }: Lead) =>
  !/ (?:to|as) $/.test(separator) || /set|changed/.test(separator) || matchesAt(AFTER_A_CHANGE, text, label.from)

/** `my password is V`. */
export function spoken(text: string, lead: Lead): SecretSpan | undefined {
  const { label, from } = lead
  const mayBePhrase = matchesAt(FOUR_WORDS, text, from) && /phrase|mnemonic|^password$/i.test(label.name)
  const words = mayBePhrase ? bareValue(text, from, SENTENCE_END) : undefined
  if (words && isPassphrase(words.start) && givesValue(text, lead)) return whole(text, words, SENTENCE_END)
  return valueIf(text, lead, (value) => carriesEvidence(label, value) || isSaid(text, lead, value))
}

function isSaid(text: string, lead: Lead, value: Value): boolean {
  const { label } = lead
  const { start, quote } = value
  if (!isStrong(label)) return /pin$/i.test(label.name) && /^\d+$/.test(start)
  if (quote) return !isKeyword(start) && !(quote === '`' && isVariable(start))
  if (looksChosen(start)) return true
  if (/ (?:ist|est|es|é) /.test(lead.separator)) return false
  // A short plain word counts only after "password", since "the secret is patience" holds no secret. Other languages
  // were ruled out above, because `isPredicate` knows only English words such as "wrong".
  const word = (label.strength === 'password' ? /^([\p{L}\d_-]{4,})[!?]*$/u : /^([a-z]{16,})$/).exec(start)?.[1]
  if (!word || /\d\D|\D\d/.test(word) || isPredicate(word) || !givesValue(text, lead)) return false
  return word !== start || endsLine(text, value.to) || matchesAt(ENDS_CLAUSE, text, value.to)
}

const ENDS_NAME = /\\{0,7}["']?(?::| {0,8}=)/y
const IN_CONDITION = /(?<=\b(?:if|elif|not|case|and|or|in|while|else) [\w.]{0,32})/y
const AFTER_SIGN = /(?<=(?:^|[\r\n])[-+<>#][^\r\n]{0,96})/y
const BLOCK_LINE = new RegExp(String.raw`(${LINE_BREAK}${LINE_PREFIX} {1,32})([\w+/=.-]{1,4096})(?=[\r\n"\\]|$)`, 'y')

function isAnswer(text: string, { label }: Lead, value: Value): boolean {
  const { start, to } = value
  // A name with a colon begins a nested mapping, or the next question of a form.
  if (matchesAt(ENDS_NAME, text, to) || /^[A-Za-z_.-]{3,}=[^=]/.test(start)) return false
  if (value.quote) return isStrong(label) || looksRandom(start, 8)
  if (!endsLine(text, to)) return false
  if (carriesEvidence(label, value)) return true
  const isWord = /^[\p{L}-]{4,}!*$/u.test(start) && !isPredicate(start) && !isVariable(start)
  return isWord && isStrong(label) && !matchesAt(IN_CONDITION, text, label.from)
}

/** `Password:` and then the next line, or each line of a YAML block. */
export function below(text: string, lead: Lead): SecretSpan[] | undefined {
  const first = valueIf(text, lead, (value) => isAnswer(text, lead, value))
  if (!first) return undefined
  // A `-`, `+`, `<`, `>` or `#` before the value is part of it, unless the label's line starts with one too, as in a
  // diff.
  if (/[\r\n][-+<>#]$/.test(lead.separator) && !matchesAt(AFTER_SIGN, text, lead.label.from)) first.from--
  const lines = [first]
  if (!/[|>]-?\s/.test(lead.separator)) return lines
  BLOCK_LINE.lastIndex = first.to
  for (let line = BLOCK_LINE.exec(text); line; line = BLOCK_LINE.exec(text)) {
    lines.push({ from: line.index + line[1].length, to: endOf(line) })
  }
  return lines
}

/** A form or a page may give a label and its value a line each, with no colon. */
export function underCaption(text: string, lead: Lead): SecretSpan | undefined {
  const { label } = lead
  const isAlone = ({ start, to }: Value) => endsLine(text, to) && !/[=:(./]/.test(start) && startsLine(text, label.from)
  return valueIf(text, lead, (value) => isStrong(label) && isAlone(value) && carriesEvidence(label, value))
}
