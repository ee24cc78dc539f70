/* Reads the value after a label in a settings file, a program or a command line. In the examples, `V` is the secret. */
import { isCode } from './code.ts'
import { fitsLabel, isEnvName, type SecretLabel } from './labels.ts'
import { carriesEvidence, isStrong, type Lead, valueIf } from './lead.ts'
import { endsLine, LINE_BREAK, LINE_PREFIX, startsLine } from './lines.ts'
import { isKeyword, isMixed, isPassphrase, isPredicate, isProse, isVariable } from './looks.ts'
import { matchesAt, type SecretSpan } from './spans.ts'
import { bareValue, ENDS, isOfSetting, opensQuote, type Value, valueAt, whole } from './values.ts'

const JSON_NUMBER = /-?\d{1,40}(?:\.\d{1,40})?(?:e[+-]?\d{1,3})?(?=\s{0,64}(?:[,}]|$))/iy
const JSON_KEY_END = /^(\\*")\s*:\s*$/
const OUTSIDE_STRINGS = /(?<=(?:^|\n)[^\r\n"]{0,128})/y

function endFor(text: string, { label, separator, from }: Lead): RegExp {
  const opener = text[label.from - 1]
  if (opener === '?' || opener === '&' || separator[0] === '%') return ENDS.query
  if (opener === ';') return text[from] === '{' ? ENDS.bracedField : ENDS.field
  if (!startsLine(text, label.from)) {
    return opener === ' ' && separator === '=' && isEnvName(label.name) ? ENDS.variable : ENDS.word
  }
  if (separator !== '=' || /[a-z]/.test(label.name) || label.name === 'PWD') return ENDS.setting
  return matchesAt(OUTSIDE_STRINGS, text, label.from) ? ENDS.rawVariable : ENDS.variable
}

/** `password = V`, `"password": "V"`. */
export function assigned(text: string, lead: Lead): SecretSpan | undefined {
  const { label, separator, from } = lead
  const keyQuote = separator.length > 1 ? JSON_KEY_END.exec(separator)?.[1] : undefined
  if (opensQuote(text, from)) {
    const value = valueAt(text, from, ENDS.word, keyQuote)
    return value && fitsLabel(label, value.start) ? whole(text, value) : undefined
  }
  if (!keyQuote) return unquoted(text, lead)
  if (!matchesAt(JSON_NUMBER, text, from)) return /[[{tfn]/.test(text[from]) ? undefined : unquoted(text, lead)
  const to = JSON_NUMBER.lastIndex
  return fitsLabel(label, text.slice(from, to)) ? { from, to } : undefined
}

function unquoted(text: string, lead: Lead): SecretSpan | undefined {
  const { label, separator, from } = lead
  const end = endFor(text, lead)
  const value = bareValue(text, from, end)
  if (!value) return undefined
  const mayGoOn = text[value.to] === ' ' && isStrong(label) && isOfSetting(end)
  const line = mayGoOn ? bareValue(text, from, ENDS.line) : undefined
  if (line && isPassphrase(line.start)) return whole(text, line, ENDS.line)
  if (!fitsLabel(label, value.start) || isCode(text, label, value, separator)) return undefined
  if (!line || separator === '=') return whole(text, value, end)
  // YAML allows spaces in a value, so the whole line may be the secret. It is not if it reads as a sentence, or holds a
  // second label.
  if (isProse(line.start)) return isMixed(value.start) ? whole(text, value, end) : undefined
  const isOneValue = label.strength === 'password' && !/[:=(]| {2}/.test(line.start.slice(value.start.length))
  return isOneValue ? whole(text, line, ENDS.line) : whole(text, value, end)
}

const NEXT_ITEM = new RegExp(
  String.raw`(?:\\{0,7}["'])?(?:,\s{0,32}(?=\\{0,7}["'])|${LINE_BREAK}${LINE_PREFIX} {0,32}- )`,
  'y',
)

/** `api_keys: ["V", "W"]`, and the same as a YAML list. */
export function listed(text: string, lead: Lead): SecretSpan[] {
  const items: SecretSpan[] = []
  for (let { from } = lead; ; from = NEXT_ITEM.lastIndex) {
    const item = valueIf(text, { ...lead, from }, (value) => carriesEvidence(lead.label, value))
    if (item) items.push(item)
    if (!item || !matchesAt(NEXT_ITEM, text, item.to)) return items
  }
}

const IN_SETTER =
  /(?<=(?:set|put|add|define|env|get|fetch|property|config|header|fill|type|append|default)\w{0,24}!? ?\(\s{0,16}\\{0,7}["'`][\w.#:-]{0,48})/iy
const SNAKE_CASE = /^[a-z]+\d?(?:_[a-z]+)+$/i

/** `define('DB_PASSWORD', 'V')`. In a list of names, or a call that takes several, the next string is no value. */
export function argument(text: string, lead: Lead): SecretSpan | undefined {
  const { label } = lead
  return valueIf(text, lead, (value) => {
    if (!value.quote || isEnvName(value.start)) return false
    if (isStrong(label) && matchesAt(IN_SETTER, text, label.from)) return true
    return carriesEvidence(label, value) && !SNAKE_CASE.test(value.start)
  })
}

/** `env.JWT_SECRET || 'V'`, `setPassword("V")`. What a value is compared with, or a getter is given, is often a name. */
export function literal(text: string, lead: Lead): SecretSpan | undefined {
  const { label, separator } = lead
  const isGiven = !/^\(|[!=]=/.test(separator) || /^(?:set|with|password$)/.test(label.name)
  return valueIf(text, lead, (value) => !isKeyword(value.start) && (isGiven || carriesEvidence(label, value)))
}

const NOT_AN_ARGUMENT = /^[-[<]|^[A-Z_]+$|^(?:flag|option|argument)s?$/
const AFTER_LOGIN =
  /(?<=\b(?:login|machine|user(?:name)?|account)[ \t\v]{1,8}\S{1,64}\s{1,16}(?:\S{0,48}[:|+-]\s{0,16})?)/y
const NETRC_FIELD = / (?:machine|login|account|default)\b/y
const DIRECTIVE =
  /^(?:requirepass|masterauth|rootpw|bindpw|auth_pass|wpa-psk)$|^[a-z]+(?:_[a-z]+)*_(?:password|secret)$/

/** `--password V`, `#define PASSWORD "V"`, and the lines of files that have no `=`. */
export function adjacent(text: string, lead: Lead): SecretSpan | undefined {
  const { label } = lead
  return valueIf(text, lead, (value) => {
    const { start: word, quote } = value
    if (label.name[0] === '-') return quote !== '' || !(NOT_AN_ARGUMENT.test(word) || isPredicate(word))
    if (carriesEvidence(label, value)) return true
    if (!isStrong(label) || word.length < 4) return false
    if (quote) return quote !== '`' && !isVariable(word) && !isKeyword(word)
    return lead.separator === '' ? endsChineseClause(text, value) : isDirective(text, label, value)
  })
}

/**
 * Whether a Chinese clause ends with the value, as in `密码word，`. In `密码bcrypt加密` it goes on, so the word is no secret.
 */
const endsChineseClause = (text: string, { start, to }: Value) =>
  matchesAt(/[，。；\r\n"\\]|$/y, text, to) && /^\w+$/.test(start) && !isPredicate(start) && !isVariable(start)

/** `requirepass word`, or `password word` in a `.netrc`. */
function isDirective(text: string, { name, from }: SecretLabel, { start, to }: Value): boolean {
  if (name === 'password') {
    return (
      (endsLine(text, to) || matchesAt(NETRC_FIELD, text, to)) &&
      matchesAt(AFTER_LOGIN, text, from) &&
      !isKeyword(start)
    )
  }
  const isName = isEnvName(name) || DIRECTIVE.test(name)
  return isName && /^\w+$/.test(start) && endsLine(text, to) && !isPredicate(start) && startsLine(text, from)
}
