/*
 * Tells a secret from source code after a label with `=` or `:` and no quote: `password = hunter2` holds a secret, and
 * `password = getPassword()` does not.
 */
import type { SecretLabel } from './labels.ts'
import { endsLine, startsLine } from './lines.ts'
import { isKeyword, isMixed, isPredicate, isScrambled, isVariable, looksRandom } from './looks.ts'
import { anyOf, matchesAt, REDACTED_SECRET } from './spans.ts'
import type { Value } from './values.ts'

/** Letters, with digits only where names have them: `sha256`, `b64decode`. */
const NAME = /[A-Za-z_$#]{1,40}(?:\d{1,3}[a-z_]{0,12}(?:[A-Z][a-z]{2,12}){0,3})?/.source
const MEMBER = /(?:[?!]?\.|::|->)/.source
const EXPRESSION = new RegExp(
  `^${anyOf(
    new RegExp(`[!&*@(:]{0,3}${NAME}(?:${MEMBER}${NAME}){0,8}(?:!?\\(|\\[|<[A-Za-z]|\\{$)`),
    new RegExp(`[!&*(]{0,3}${NAME}(?:${MEMBER}${NAME}){1,8}(?:[!?]?$|[,;)|&?=}+])`),
    new RegExp(
      `[!&*@(:[{]{1,3}[A-Za-z_]+[,:]?$|[[{(|>=/!?][^\\w]|[[{(]$|![01]\\b|\\W+$|[A-Za-z_$]{1,24}[,;)}|?][^]*[=(:]`,
    ),
  )}`,
)
/** A chosen password can begin like a call or a negation: `Tiger(99`, `!tiger99x`. */
const CHOSEN = /^\w+[([<]\w*\d\w*$|^\W+\w*\d\w*[A-Za-z]\w*$|^\w+\.\w+[!@#%]/
/** Passwords that look like variable names: `mySuperSecret`, `changeme`. */
const BOASTS = /^(?:my_?)?(?:super|top|very|ultra)_?sec\w+$|^change_?(?:me|it|this)\w*$/i
const CALL = /^[\w.]*[a-z]{3}\w*[([][\w:.,]*[)\]]$/
const READS_SETTING = /^(?:process\.env|os\.|import\.meta|[=[{(](?![^]*\d))/
const TYPE_NAME =
  /^(?:[A-Z][a-z]+\d{0,2})*(?:Str|String|Type|Field|State|Key|Token|Secret|Schema|Options|Config|Bytes|Buffer|Array|Object|Provider|Callback|Input|Like)$|^Password$/
const ENDS_STATEMENT = /;(?! [A-Z][a-z]+:)|\)|,[ \t]{0,8}(?:[\r\n]|\/\/|$)| (?:[?|&+=*<>]|as |if |or |in |[!=]=)/y
const DECLARED =
  /(?<=\b(?:const|let|var|val|readonly|final|string|String|auto) |\b(?:this|self|process\.env)\.|[$@]|->)/y
const OF_AN_OBJECT = /(?<=(?:^|[^\w.])(?!(?:db|mail|smtp|redis|jdbc|mysql|ldap|ftp|proxy|admin|app|jwt)\.)\w{1,32}\.)/y

/** Whether the bare `value` after `label` is a type, a variable, an expression or the start of a sentence. */
export function isCode(text: string, label: SecretLabel, value: Value, separator: string): boolean {
  const { name } = label
  const word = value.start
  if (word.startsWith(REDACTED_SECRET) || (isScrambled(word) && !CALL.test(word))) return false
  if (BOASTS.test(word)) return false
  const isTight = separator === '='
  if (isTight && name === name.toUpperCase()) return READS_SETTING.test(word)
  if (!isTight && TYPE_NAME.test(word)) return true
  if (/^[A-Za-z_$]+\d?[?!]?$/.test(word)) return isName(text, label, value, separator)
  const maySet = isTight || (separator[0] === ':' && label.strength === 'password')
  return EXPRESSION.test(word) && !CHOSEN.test(word) && !isSetting(text, label, value, maySet)
}

/** Whether a value that is one identifier is a variable or a word of a sentence. */
function isName(text: string, label: SecretLabel, value: Value, separator: string): boolean {
  const [{ name }, word, isTight] = [label, value.start, separator === '=']
  if (isKeyword(word) || matchesAt(DECLARED, text, label.from)) return true
  if (name.startsWith('-') || looksRandom(word, 12)) return false
  if (isVariable(word.replace(/!$/, '')) && !isSetting(text, label, value, isTight || separator[0] === ':')) return true
  if (isMixed(word)) return false
  if (isTight) return text[value.to] !== ';' && matchesAt(ENDS_STATEMENT, text, value.to)
  if (matchesAt(ENDS_STATEMENT, text, value.to)) return true
  if (separator.includes('=')) return matchesAt(OF_AN_OBJECT, text, label.from)
  // `Password: incorrect` is a report, and `password: testing` a setting.
  if (isPredicate(word)) return /^[A-Z][a-z]|^key/.test(name) || !isSetting(text, label, value, true)
  return (
    !endsLine(text, value.to) &&
    !matchesAt(/[,.;]| ?\}| {2}| [\w-]{1,24}[:=]/y, text, value.to) &&
    !startsLine(text, label.from)
  )
}

const IN_A_PROGRAM =
  /[([]|^(?:process|os|self|this|config|settings|env|var|local|data|req|args)\.|(?:Password|[._]password|Key|_key|Token|Secret)\d?$/

/** Whether a label and its value fill a line, as they do in a file of settings and seldom in a program. */
function isSetting(text: string, label: SecretLabel, value: Value, hasItsSeparator: boolean): boolean {
  if (!hasItsSeparator || !/^\w/.test(value.start) || IN_A_PROGRAM.test(value.start)) return false
  return endsLine(text, value.to) && startsLine(text, label.from)
}
