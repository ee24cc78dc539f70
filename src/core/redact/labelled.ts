/*
 * The rule for a secret that follows a label, such as `password` or `API_KEY`. The separator between the two (`=`, ` is
 * `, a line break) decides which reader judges the value.
 */
import { below, spoken, underCaption } from './in-prose.ts'
import { adjacent, argument, assigned, listed, literal } from './in-settings.ts'
import { LABEL, labelAt } from './labels.ts'
import { carriesEvidence, type Lead, valueIf } from './lead.ts'
import { LINE_BREAK, LINE_PREFIX, LOG_TIME } from './lines.ts'
import { anyOf, endOf, oneOf, type Rule, type SecretSpan } from './spans.ts'
import { ENDS } from './values.ts'

const { raw } = String

const QUOTE = /\\{0,7}["'`]/.source
const NAME_END = raw`(?:${QUOTE}\]?|\*\*|[”」])?`
const CODE_FENCE = '```[a-z]{0,8}'
const NEXT_LINE = raw`(?:${LINE_BREAK}${LINE_PREFIX}(?:${CODE_FENCE})?){1,3}[ \t\v]{0,32}(?:- )?`
/** What may stand before the opening quote of a string literal, such as `b` or `Buffer.from(`. */
const STRING = raw`(?:[bru@]|(?:new )?(?:Secret\w{0,8}|String(?::{2}from)?|Some|\[\]byte|Buffer\.from)\()?(?=${QUOTE})`
/** Characters that could begin a value, with or without quotes. */
const VALUE = /(?=[^\s"'`“‘「『\\][^\s“‘「『]|(?:\\{0,7}["'`“‘「『]){1,3}[^"“‘「『\r\n][^“‘「『\r\n]{2})/.source
/** Rules out a curly quote that opens again before it closes, which is not the start of a quoted value. */
const NOT_REOPENED = /(?![“‘「『][^”’」』“‘「『\r\n]{0,32}[“‘「『])/.source

const OPERATOR = anyOf(
  /(?:\|\||\?\?)=?|\?:|or(?! `)|\.(?:unwrap_or|orElse|default)\(|\.unwrap_or_else\(\|_?\|/, // A default
  /[!=]==?|\.equals\(|\(|--(?:body|value)/,
  /\)?\.(?:send_?keys|type|fill)\(/, // A test that fills in a form
  /<-|as string =|: ?[\w&[\]<>|?' ]{1,24}=|(?:\[\d{0,4}\]|string) ?=/, // A type
)
const ASSIGNMENT =
  /(?::[-=](?=[^\s}]{1,96}\})|[:?]=|=>(?=[\s"'\\])|%3D|%22%3A%22|[=：＝](?!=)|:(?![=:]|[?+-](?!\w{0,8}\d)))/.source
/** As in `Secret Access Key [None]:` and `Passphrase (again):`. After `API_KEY (HTTP 401):` comes a server's complaint. */
const HINT = /(?: \[[^\]\r\n]{0,32}\]|(?: \((?!HTTP \d)| ?（)[^()（）\r\n]{0,32}[)）])?/.source

/** As in "the password that I use on staging is". */
const ASIDE = anyOf(
  / (?:for|of|to|on|at|in|i|we|you|he|she|they|that|which|here|used)(?: [\w.@:/'<>-]{1,48}){0,8}?/,
  /,[\w ]{1,32},|'s been/,
)
const COPULA = oneOf(raw`is was (?:will|should|would|must|might|may)\x20be remains to as ist est es é lautet`)
const ADVERB = oneOf(
  raw`now still just simply actually currently always literally (?:(?:been\x20)?(?:re)?set|changed)\x20to`,
)
const SAYS = raw`${ASIDE}?(?: ${COPULA}|(?: has|(?<=been))(?= ${ADVERB}))(?: ${ADVERB}){0,2}[:,]? `
const SAYS_BRIEFLY = anyOf(
  /'s | (?:for|of) [\w .@:/'-]{1,48}: | (?:[-–—→]|->) /,
  / ?(?:[\u4e00-\u9fff]{0,6}[是为為成：]了?|[はが는은])[:：]? ?/,
)

type Reader = (text: string, lead: Lead) => SecretSpan | SecretSpan[] | undefined

const inValueField: Reader = (text, lead) =>
  valueIf(text, lead, ({ quote, start }) => quote !== '' || !/^[a-z]+[.(]/.test(start))
const inElement: Reader = (text, lead) => valueIf(text, lead, () => true, ENDS.element)
const inNextCell: Reader = (text, lead) => valueIf(text, lead, (value) => carriesEvidence(lead.label, value))

/**
 * Each separator with its reader. The first that matches wins. A separator must have no capturing group: see
 * `SEPARATOR`.
 */
const FORMS: [separator: string, read: Reader][] = [
  [raw`${NAME_END} ?[:=](?: ?\[\s{0,32}(?=${QUOTE})|${NEXT_LINE}(?<=- ))`, listed],
  // Kubernetes, XML and JSON may name a setting in one field and give its value in the next.
  [
    raw`(?:${QUOTE}(?:, ?| | \{ )|${NAME_END},?${NEXT_LINE})(?:${QUOTE})?(?:value|default)(?:${QUOTE})? ?[:=] ?`,
    inValueField,
  ],
  [
    raw`${NAME_END} ?(?:[:：](?:\*\*)?(?: [|>]-?)?|=(?= ?[\r\n] {2})| is:?|(?:[是为為]|如下)[:：]?)${NEXT_LINE}${anyOf(LOG_TIME)}?`,
    below,
  ],
  [raw`${NAME_END}\)? ?${OPERATOR} ?${STRING}`, literal],
  [
    raw`${QUOTE}(?:, ?(?:(?:\w{1,16}=[^,\r\n]{1,48}, ?){0,3}default(?:Value)?[=:] ?)?|,${NEXT_LINE}|\) ?\{ )${STRING}`,
    argument,
  ],
  [raw`(?:${QUOTE})?>(?:<!\[CDATA\[)?(?=[^<>\r\n]{1,96}(?:</|\]\]))|</key>(?:${NEXT_LINE}| ?)<string>`, inElement],
  [raw`${NAME_END}${HINT}[ \t\v]{0,32}${ASSIGNMENT}(?:\*\* )?[ \t\v\u3000]{0,32}(?:${STRING})?`, assigned],
  [raw`${NAME_END}(?:${SAYS}|${SAYS_BRIEFLY})(?:\*\*)?(?=["'\x60“‘「『\\]|[^\s\u3000-\u9fff]{4})`, spoken],
  [raw`${NAME_END}${HINT} {0,32}(?:[|│›»]|(?<=\) )>|\.{4,48}:?) {1,32}`, inNextCell],
  [raw`${LINE_BREAK}${LINE_PREFIX} {0,32}(?=[!-~]{6})`, underCaption],
  [raw`[ \t\v]{1,32}(?=[!-~]{4}|[“‘「『])|(?<=[^ -~])(?=[!-~]{6}|[“‘「『])`, adjacent],
]

const FIRST_FORM_GROUP = 4
const SEPARATOR = FORMS.map(([separator]) => `(${separator})`).join('|')

export const LABELLED: Rule = {
  pattern: { source: raw`${LABEL}(?:(?![a-z\d])|(?<=[^ -~]))(?:${SEPARATOR})${NOT_REOPENED}${VALUE}`, flags: 'i' },
  locate(text, match, search) {
    let form = 0
    while (match[FIRST_FORM_GROUP + form] === undefined) form++
    const [separator, from] = [match[FIRST_FORM_GROUP + form], endOf(match)]
    const label = labelAt(text, match, from - separator.length)
    const found = label && FORMS[form][1](text, { label, separator, from })
    // The words of a long separator may hold a label of their own.
    if (!found && separator.length > 8) search.lastIndex = from - separator.length
    return found
  },
}
