/* Values that a label introduces: in settings, in programs, on command lines and in sentences. */
import { isCode } from './code.ts'
import { fitsLabel, isEnvName, LABEL, type Label, labelAt, labelNamed } from './labels.ts'
import { endsLine, LINE_BREAK, LINE_PREFIX, startsLine } from './lines.ts'
import { isKeyword, isMixed, isPassphrase, isPredicate, isProse, isVariable, looksRandom } from './looks.ts'
import { anyOf, endOf, matchesAt, oneOf, type Rule, type Span } from './spans.ts'
import { bareValue, ENDS, type Value, valueAt, whole } from './values.ts'

/** A label, and what stands between its name and `from`, where a value may begin. */
interface Lead {
  label: Label
  separator: string
  from: number
}

interface Form {
  separator: string
  read(text: string, lead: Lead): Span | Span[] | undefined
}

const JSON_NUMBER = /-?\d{1,40}(?:\.\d{1,40})?(?:e[+-]?\d{1,3})?(?=\s{0,64}(?:[,}]|$))/iy
const JSON_KEY_END = /^(\\*")\s*:\s*$/

const OUTSIDE_STRINGS = /(?<=(?:^|\n)[^\r\n"]{0,128})/y

function endFor(text: string, { label, separator }: Lead): RegExp {
  const opener = text[label.from - 1]
  if (opener === '?' || opener === '&' || separator[0] === '%') return ENDS.query
  if (opener === ';') return ENDS.field
  if (!startsLine(text, label.from)) return ENDS.word
  return matchesAt(OUTSIDE_STRINGS, text, label.from) ? ENDS.rawSetting : ENDS.setting
}

/** `password = V`, `"password": "V"`. */
function assigned(text: string, lead: Lead): Span | undefined {
  const { label, separator, from } = lead
  const keyQuote = separator.length > 1 ? JSON_KEY_END.exec(separator)?.[1] : undefined
  if (keyQuote && matchesAt(JSON_NUMBER, text, from)) {
    const to = JSON_NUMBER.lastIndex
    return fitsLabel(label, text.slice(from, to)) ? { from, to } : undefined
  }
  const end = endFor(text, lead)
  const value = valueAt(text, from, end, keyQuote)
  if (!value || !fitsLabel(label, value.start)) return undefined
  if (value.quote) return whole(text, value)
  if (keyQuote && /[[{tfn]/.test(text[from])) return undefined
  const mayGoOn = text[value.to] === ' ' && isStrong(label) && (end === ENDS.setting || end === ENDS.rawSetting)
  const line = mayGoOn ? bareValue(text, from, ENDS.line) : undefined
  if (line && isPassphrase(line.start)) return whole(text, line, ENDS.line)
  if (isCode(text, label, value, separator)) return undefined
  if (!line || separator === '=') return whole(text, value, end)
  // YAML allows spaces in a value. A sentence is a description, and a second label begins another field.
  if (isProse(line.start)) return isMixed(value.start) ? whole(text, value, end) : undefined
  const isOneValue = label.strength === 'password' && !/[:=(]| {2}/.test(line.start.slice(value.start.length))
  return isOneValue ? whole(text, line, ENDS.line) : whole(text, value, end)
}

/** The value at `from`, if it fits the label and passes `test`. */
function valueIf(
  text: string,
  { label, from }: Lead,
  test: (value: Value) => boolean,
  end = ENDS.word,
): Span | undefined {
  const value = valueAt(text, from, end)
  return value && test(value) && fitsLabel(label, value.start) ? whole(text, value, end) : undefined
}

const isStrong = ({ strength }: Label) => strength === 'password' || strength === 'credential'
const NOT_A_LITERAL = /^[(\]-]|[{<]\/?[a-z]+(?:[>}]|$)|^[A-Za-z_.]+[([]|^\d+[:,]\d/

/** Where nothing but its looks says that a word is the value: most such matches are prose or a list of names. */
function carriesEvidence(label: Label, { start }: Value): boolean {
  const isLikely =
    label.strength === 'password' ? start.length >= 6 && isMixed(start) : looksRandom(start, isStrong(label) ? 8 : 16)
  return isLikely && !NOT_A_LITERAL.test(start) && !/\s/.test(start)
}

const ENDS_CLAUSE = /[,.;)]| (?:and|but|so|if|now|btw|please|thanks|for|on|ok|[-–—(])(?:\W|$)/y

/** `my password is V`. */
function spoken(text: string, lead: Lead): Span | undefined {
  const { label, separator } = lead
  const isPassword = label.strength === 'password'
  const line = /phrase|mnemonic|^password$/i.test(label.name) ? bareValue(text, lead.from, SENTENCE_END) : undefined
  if (line && isPassphrase(line.start) && !/ (?:to|as) $/.test(separator)) return whole(text, line, SENTENCE_END)
  return valueIf(text, lead, (value) => {
    if (value.quote && isStrong(label))
      return !isKeyword(value.start) && !(value.quote === '`' && isVariable(value.start))
    if (
      carriesEvidence(label, value) ||
      (isStrong(label) && value.start.length >= 6 && isMixed(value.start) && !NOT_A_LITERAL.test(value.start))
    )
      return true
    if (!isPassword) return /pin$/i.test(label.name) && /^\d+$/.test(value.start)
    if (/^\d{4,5}$/.test(value.start)) return endsLine(text, value.to) || matchesAt(ENDS_CLAUSE, text, value.to)
    return isPlainPassword(text, lead, value)
  })
}

const SENTENCE_END = /[\r\n.,;!?"\\]/
const AFTER_A_CHANGE = /(?<=(?:set|changed?|updated?|reset) (?:[\w']{1,16} ){0,3})/iy

/** A word that ends its clause, and is not one that people say of passwords. */
function isPlainPassword(text: string, { label, separator }: Lead, { start, to }: Value): boolean {
  const word = /^([\p{L}_-]{4,})[!?]*$/u.exec(start)?.[1]
  if (!word || isPredicate(/^[A-Z][a-z]/.test(word) && !start.endsWith('!') ? word.toLowerCase() : word)) return false
  if (/ (?:to|as) $/.test(separator) && !matchesAt(AFTER_A_CHANGE, text, label.from)) return false
  return word !== start || endsLine(text, to) || matchesAt(ENDS_CLAUSE, text, to)
}

const AFTER_LOGIN = /(?<=\b(?:login|machine|user|account)[ \t\v]{1,8}\S{1,64}\s{1,16}(?:\S{0,48}[:|+-]\s{0,16})?)/y
const DIRECTIVE =
  /^(?:requirepass|masterauth|rootpw|bindpw|auth_pass|wpa-psk)$|^[a-z]+(?:_[a-z]+)*_(?:password|secret)$/

/** `--password V`, `password V` in a `.netrc`, `#define PASSWORD "V"`. */
function adjacent(text: string, lead: Lead): Span | undefined {
  const { label } = lead
  const { name } = label
  return valueIf(text, lead, (value) => {
    const word = value.start
    if (name[0] === '-')
      return (
        value.quote !== '' ||
        !(/^[-[<]|^[A-Z_]+$/.test(word) || isPredicate(word) || /^(?:flag|option|argument)s?$/.test(word))
      )
    if (carriesEvidence(label, value)) return true
    if (!isStrong(label) || word.length < 4) return false
    if (value.quote) return value.quote !== '`' && !isVariable(word) && !isKeyword(word)
    if (name === 'password' && matchesAt(AFTER_LOGIN, text, label.from))
      return !isKeyword(word) && endsNetrcField(text, value.to)
    return (
      (isEnvName(name) || DIRECTIVE.test(name)) &&
      /^\w+$/.test(word) &&
      endsLine(text, value.to) &&
      !isPredicate(word) &&
      startsLine(text, label.from)
    )
  })
}

const endsNetrcField = (text: string, at: number) =>
  endsLine(text, at) || matchesAt(/ (?:machine|login|account|default)\b/y, text, at)

const BLOCK_LINE = new RegExp(String.raw`(${LINE_BREAK}${LINE_PREFIX} {1,32})([\w+/=.-]{1,4096})(?=[\r\n"\\]|$)`, 'y')

/** `Password:` and then the next line, or each line of a YAML block. */
function below(text: string, lead: Lead): Span[] | undefined {
  const first = valueIf(text, lead, (value) => {
    // A name with a colon begins a nested mapping, or the next question of a form.
    if (matchesAt(/\\{0,7}["']?(?::| {0,8}=)/y, text, value.to) || /^[\w.-]+=[^=]/.test(value.start)) return false
    if (value.quote) return isStrong(lead.label) || looksRandom(value.start, 8)
    if (!endsLine(text, value.to)) return false
    if (carriesEvidence(lead.label, value)) return true
    const isWord =
      /^[\p{L}-]{4,}!*$/u.test(value.start) && !isPredicate(value.start.toLowerCase()) && !isVariable(value.start)
    return (
      isWord &&
      isStrong(lead.label) &&
      !matchesAt(/(?<=\b(?:if|elif|not|case|and|or|in|while|else) [\w.]{0,32})/y, text, lead.label.from)
    )
  })
  if (!first) return undefined
  const lines = [first]
  while (/[|>]-?\s/.test(lead.separator) && matchesAt(BLOCK_LINE, text, lines.at(-1)!.to)) {
    BLOCK_LINE.lastIndex = lines.at(-1)!.to
    const line = BLOCK_LINE.exec(text)!
    lines.push({ from: line.index + line[1].length, to: endOf(line) })
  }
  return lines
}

const SETTER =
  /(?<=(?:set|put|add|define|env|get|fetch|property|config|header|fill|type|append|default)\w{0,24}!? ?\(\s{0,16}\\{0,7}["'`][\w.#:-]{0,48})/iy

/** `define('DB_PASSWORD', 'V')`. In a list of names, or a call that takes several, the next string is no value. */
function argument(text: string, lead: Lead): Span | undefined {
  const { label } = lead
  return valueIf(text, lead, (value) => {
    if (!value.quote || isEnvName(value.start)) return false
    if (isStrong(label) && matchesAt(SETTER, text, label.from)) return true
    return carriesEvidence(label, value) && !labelNamed(value.start)
  })
}

/** `env.JWT_SECRET || 'V'`, `password == "V"`, `setPassword("V")`. */
function literal(text: string, lead: Lead): Span | undefined {
  const isGiven = !/^\(|[!=]=/.test(lead.separator) || /^(?:set|with|password$)/.test(lead.label.name)
  return valueIf(
    text,
    lead,
    (value) => value.quote !== '' && !isKeyword(value.start) && (isGiven || carriesEvidence(lead.label, value)),
  )
}

const QUOTE = /\\{0,7}["'`]/.source
const NAME_END = `(?:${QUOTE}\\]?|\\*\\*|[”」])?`
const NEXT_LINE = `(?:${LINE_BREAK}${LINE_PREFIX}(?:\`\`\`[a-z]{0,8})?){1,3}[ \\t\\v]{0,32}`
const STRING = `(?:[bru@]|(?:new )?(?:Secret\\w{0,8}|String(?:::from)?|Some|\\[\\]byte|Buffer\\.from)\\()?(?=${QUOTE})`
const ASIDE = /(?: (?:for|of|to|on|at|in|i|we|you|he|she|they|that|which|here|used)(?: [\w.@:/'<>-]{1,48}){0,5}?)?/
  .source
const COPULA = oneOf(`is was are (?:will|should|would|must)\\x20be remains to as ist est es é lautet`)
const ADVERB = oneOf(
  'now still just simply actually currently always literally (?:(?:been\\x20)?(?:re)?set|changed)\\x20to',
)

/** The first form whose separator follows the label is the one that is read. */
const FORMS: Form[] = [
  {
    // Kubernetes, XML and JSON may name a setting in one field and give its value in the next.
    separator: `${NAME_END}(?:,? ?| \\{ |,?${NEXT_LINE})(?<=[\\s,])(?:${QUOTE})?(?:value|default)(?:${QUOTE})? ?[:=] ?`,
    read: (text, lead) => valueIf(text, lead, ({ quote, start }) => quote !== '' || !/^[a-z]+[.(]/.test(start)),
  },
  {
    separator: `${NAME_END} ?(?:[:：](?:\\*\\*)?(?: [|>]-?)?|=(?= ?[\\r\\n] {2})| is:?|[是为為][:：]?)${NEXT_LINE}(?=\\S)`,
    read: below,
  },
  {
    separator: `${NAME_END}\\)? ?(?:(?:\\|\\||\\?\\?)=?|\\?:|or|[!=]==?|\\.(?:unwrap_or|orElse|equals|default)\\(|\\.unwrap_or_else\\(\\|_?\\||--(?:body|value)|\\(|: ?[\\w&[\\]<>|?' ]{1,24}=|(?:\\[\\d{0,4}\\]|string) ?=) ?${STRING}`,
    read: literal,
  },
  { separator: `${QUOTE}(?:, ?(?:default(?:Value)?[=:] ?)?|,${NEXT_LINE}|\\) ?\\{ )${STRING}`, read: argument },
  {
    separator: `(?:${QUOTE})?>(?:<!\\[CDATA\\[)?(?=[^<>\\r\\n]{1,96}(?:</|\\]\\]))|</key>(?:${NEXT_LINE}| ?)<string>`,
    read: (text, lead) => valueIf(text, lead, () => true, ENDS.element),
  },
  {
    separator: `${NAME_END}(?: \\[[^\\]\\r\\n]{0,32}\\]| ?[(（](?<![\\w]\\()[^)）\\r\\n]{0,32}[)）])?[ \\t\\v]{0,32}${anyOf(
      /:[-=](?=[^\s}]{1,96}\})|[:?]=|=>|%3D|[=:：＝](?![=:]|[?+-])|[=:](?=[?+-]\w{0,8}\d)|: (?=[?+-])/,
    )}(?:\\*\\* )?[ \\t\\v\\u3000]{0,32}(?:${STRING}|(?=[^\\s]))`,
    read: assigned,
  },
  {
    separator: `${NAME_END}(?:${ASIDE}(?: (?:has|was|is)(?= ${ADVERB})| ${COPULA})(?: ${ADVERB}){0,2}[:,]? |'s | (?:for|of) [\\w .@:/'-]{1,48}: | (?:[-–—→]|->) | ?(?:[\\u4e00-\\u9fff]{0,6}[是为為成：]了?|[はが는은])[:：]? ?)(?:\\*\\*)?(?=\\S)`,
    read: spoken,
  },
  {
    separator: `${NAME_END} {0,32}[|│] {1,32}`,
    read: (text, lead) => valueIf(text, lead, (value) => carriesEvidence(lead.label, value)),
  },
  { separator: '[ \\t\\v]{1,32}(?=[^\\s]{4})|(?<=[^ -~])(?=[!-~“‘「『])', read: adjacent },
]

const FIRST_FORM_GROUP = 4

export const LABELLED: Rule = {
  pattern: new RegExp(
    `${LABEL}(?:(?![a-z\\d])|(?<=[^ -~]))(?:${FORMS.map(({ separator }) => `(${separator})`).join('|')})`,
    'gi',
  ),
  locate(text, match) {
    let form = 0
    while (match[FIRST_FORM_GROUP + form] === undefined) form++
    const [separator, from] = [match[FIRST_FORM_GROUP + form], endOf(match)]
    const label = labelAt(text, match, from - separator.length)
    const found = label && FORMS[form].read(text, { label, separator, from })
    // The words of a long separator may hold a label of their own.
    if (!found && separator.length > 8) LABELLED.pattern.lastIndex = from - separator.length
    return found
  },
}
