/*
 * Finds where a value ends, also in text whose quotes are JSON-escaped any number of times.
 * Each scan searches for the end instead of matching the body: a repeated group overflows V8's stack on long input.
 */
import { isScrambled } from './looks.ts'
import { anyOf, JUDGED_LENGTH, matchesAt, REDACTED_SECRET, type SecretSpan } from './spans.ts'

export interface Value extends SecretSpan {
  /** The opening quote with its backslashes. Empty for a bare value. */
  quote: string
  /** At most `JUDGED_LENGTH` characters from its start. */
  start: string
}

/** Each end begins with a character and not with a lookbehind, so that V8 passes over all others quickly. */
const BACKSLASHES = /\\(?<!\\\\)\\*/.source
const QUOTE = String.raw`(?:${BACKSLASHES}["'\x60]|["'\x60](?<!\\.))`
const BARE_END = anyOf(
  /[ \t\n\0-\x08\x1b\u3000-\u9fff\uff00-\uffef“”‘’]|<\/|<br|&&(?= )/,
  new RegExp(String.raw`${BACKSLASHES}(?:\s|$)|${QUOTE}(?![\w!@#$%^&*=~(?-])`),
)
const NEXT_VARIABLE = /[;,][A-Z][A-Z_]{2,24}=|;(?:export|echo|cd) /.source
const search = (...sources: string[]) => new RegExp(sources.join('|'))

/** What ends a value without quotes, by where it stands. */
export const ENDS = {
  /** A setting on a line of its own holds any punctuation. */
  setting: search(BARE_END, /[\r\v]|[;,&][A-Za-z][a-z_ ]{3,24}=/.source),
  /** An environment variable's value ends at a `;` or `,` only if another variable or a command follows. */
  variable: search(BARE_END, /[\r\v]/.source, NEXT_VARIABLE),
  /** The same outside any JSON string, where a `\n` in the value is more likely its own text than a line break. */
  rawVariable: search(BARE_END, /\r(?=[\r\n]|$|[\w.-]{2,64}(?:=|: )|[#[ ])/.source, NEXT_VARIABLE),
  word: search(
    BARE_END,
    /[\r\v]|[;,&](?:[A-Za-z][a-z]{2}[a-z_. -]{0,24}(?:[A-Z][a-z]{1,12}){0,2}|[A-Z_]{3,24}|id|db)[=:]|\]\((?:http|[./#])/
      .source,
  ),
  /** A parameter in a URL's query. `field` is one in a connection string. */
  query: search(BARE_END, /[\r\v]|&[\w.%[\]-]{1,40}=|%2[26]/.source),
  field: search(BARE_END, /[\r\v;]/.source),
  /** ODBC puts a value that holds a `;` in braces. */
  bracedField: search(BARE_END, /[\r\v]|(?<=\});/.source),
  line: search(/[\r\n]|\s#|(?<!\\)\\+(?:\n|$)|(?<!\\)\\*(?:"|['`](?![A-Za-z\d]))/.source),
  element: /<\/|\]\]>|[\r\n"]|\\+"/,
}

export const isOfSetting = (end: RegExp): boolean =>
  end === ENDS.setting || end === ENDS.variable || end === ENDS.rawVariable

/** Of a triple quote, the last one counts. */
const OPENING_QUOTE = /(?:(?:\\{0,7}"){2}(?=\\{0,7}"\w)|''(?='\w))?(\\{0,15}"|\\?'|[`“‘「『])/y
const CLOSING_QUOTES: Record<string, string> = { '“': '”', '‘': '’', '「': '」', '『': '』' }
const ENDS_JSON_STRING = /"\s{0,64}(?:[,:]\s{0,64}(?:["{[\d-]|\\+"|true|false|null|$)|[}\]]\s{0,64}(?:[,}\]"\\]|$)|$)/y
/** What follows the quote in `ask("Password: ")` or `"token=" + token`, where it closes a string. */
const CONTINUES_CODE = /\s|\)(?:[\s;,.)"\\]|$)|[,;+.]\s|\+\w{1,40}[+)]|\.(?:length|concat|format)/y
/** A quote inside a quoted value, as SQL, YAML and shells write it. */
const INNER_QUOTE = /''(?=\w)|'\\{1,4}''|'\\{0,3}"'\\{0,3}"'/y
const ENDS_SETTING = /(?<![;,])(?:[\r\n]|\\{0,7}"|$)/y
const TRAILING_PUNCTUATION = ',;:.)}] \t'

export const opensQuote = (text: string, at: number): boolean => matchesAt(OPENING_QUOTE, text, at)

/** The quoted string, without its quotes, or the bare word at `from`. `keyQuote`, that of a JSON key, always opens one. */
export function valueAt(text: string, from: number, end = ENDS.word, keyQuote?: string): Value | undefined {
  OPENING_QUOTE.lastIndex = from
  const quote = OPENING_QUOTE.exec(text)?.[1]
  if (!quote) return bareValue(text, from, end)
  const start = OPENING_QUOTE.lastIndex
  if (quote !== keyQuote && (matchesAt(ENDS_JSON_STRING, text, start - 1) || matchesAt(CONTINUES_CODE, text, start))) {
    return undefined
  }
  return valueBetween(text, start, quotedEnd(text, start, quote, start + JUDGED_LENGTH), quote)
}

export function bareValue(text: string, from: number, end: RegExp): Value | undefined {
  return valueBetween(text, from, bareEnd(text, from, end, from + JUDGED_LENGTH), '')
}

function valueBetween(text: string, from: number, to: number, quote: string): Value | undefined {
  return to > from ? { from, to, quote, start: text.slice(from, to) } : undefined
}

/** All of a value of which only the start was read. `end` is the one that it was read with. */
export function whole(text: string, { from, to, quote }: Value, end = ENDS.word): SecretSpan {
  if (to - from < JUDGED_LENGTH) return { from, to }
  return { from, to: quote ? quotedEnd(text, from, quote, Infinity) : bareEnd(text, from, end, Infinity) }
}

function bareEnd(text: string, from: number, end: RegExp, limit: number): number {
  const length = text.slice(from, limit).search(end)
  if (length < 0 && limit <= text.length) return limit
  let to = length < 0 ? text.length : from + length
  if (end === ENDS.element || (isOfSetting(end) && matchesAt(ENDS_SETTING, text, to))) return to
  if (to === from || !TRAILING_PUNCTUATION.includes(text[to - 1])) return to
  // A generated password with punctuation inside may end in some too. Only a last mark that ends a sentence or a list
  // is cut.
  const inside = text.slice(from, Math.min(to - 2, from + JUDGED_LENGTH))
  if (/[^\w\s.,+/=-]/.test(inside) && isScrambled(inside))
    return matchesAt(/[,.;](?: |$)|\}[\s"]/y, text, to - 1) ? to - 1 : to
  while (to > from && TRAILING_PUNCTUATION.includes(text[to - 1]) && !closesOwnBracket(text, from, to)) to--
  return to
}

function closesOwnBracket(text: string, from: number, to: number): boolean {
  const opener = '([{'[')]}'.indexOf(text[to - 1])]
  if (!opener) return false
  return (
    text.endsWith(REDACTED_SECRET, to) ||
    (text[to - 2] !== text[to - 1] && text.slice(Math.max(from, to - 32), to).includes(opener))
  )
}

const QUOTE_OR_BREAK = /["'`“”‘’「」『』\r\n]/g

function backslashesBefore(text: string, at: number): number {
  let from = at
  while (text[from - 1] === '\\') from--
  return at - from
}

/** Where a quoted value ends. One that is never closed ends with its line, or with the JSON string that holds it. */
function quotedEnd(text: string, from: number, quote: string, limit: number): number {
  const mark = quote[quote.length - 1]
  const closing = CLOSING_QUOTES[mark] ?? mark
  const body = text.slice(from, limit)
  /** An escaped line break is part of a value only if that is closed later. */
  let escapedBreak: number | undefined
  QUOTE_OR_BREAK.lastIndex = 0
  while (QUOTE_OR_BREAK.test(body)) {
    const at = from + QUOTE_OR_BREAK.lastIndex - 1
    const character = text[at]
    const length = backslashesBefore(text, at) + 1
    if (character === '\r') escapedBreak ??= at
    else if (character !== closing) {
      const endsString = character === '"' && matchesAt(ENDS_JSON_STRING, text, at)
      if (character === '\n' || character === mark || endsString) return escapedBreak ?? at + 1 - length
    } else if (mark === "'" && matchesAt(INNER_QUOTE, text, at)) QUOTE_OR_BREAK.lastIndex = INNER_QUOTE.lastIndex - from
    // Each level of escaping doubles the length of a quote: `"`, `\"`, `\\\"`.
    else if (length % (2 * quote.length) !== 0) {
      const isOwn = length >= quote.length && !/\w/.test(text.charAt(at + 1))
      return (isOwn ? undefined : escapedBreak) ?? at + 1 - Math.min(length, quote.length)
    }
  }
  return limit <= text.length ? limit : (escapedBreak ?? text.length)
}
