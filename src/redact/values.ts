/*
 * Finds where a value ends, also in text whose quotes are JSON-escaped any number of times.
 * Each scan searches for the end instead of matching the body: a repeated group overflows V8's stack on long input.
 */
import { anyOf, matchesAt, REDACTED_SECRET, type Span } from './spans.ts'

export interface Value extends Span {
  /** The opening quote with its backslashes. Empty for a bare value. */
  quote: string
  /** At most `JUDGED_LENGTH` characters from its start. */
  start: string
}

/** A value is judged by its start, and its end is only sought once it is a secret, so no text is scanned often. */
const JUDGED_LENGTH = 96

const QUOTE = /(?<!\\)\\*["'`]/.source
const BARE_END = anyOf(
  /[ \t\n\0-\x08\x1b\u3000-\u9fff\uff00-\uffef“”‘’]|<\/|<br|(?<!\\)\\+(?:\s|$)|&&(?= )/,
  new RegExp(String.raw`${QUOTE}(?![\w!@#$%^&*=~(?-])`),
)
const NEXT_SETTING = /[;,&][A-Za-z][a-z_ ]{2,24}=/.source
const search = (...sources: string[]) => new RegExp(sources.join('|'))

/** What ends a value without quotes, by where it stands. */
export const ENDS = {
  /** A setting on a line of its own holds any punctuation. */
  setting: search(BARE_END, /[\r\v]/.source, NEXT_SETTING),
  /** Outside any string, what looks like an escape in a setting is part of it. */
  rawSetting: search(BARE_END, /\r(?=[\r\n]|$|[\w.-]{2,64}(?:=|: )|[#[ ])/.source, NEXT_SETTING),
  word: search(BARE_END, /[\r\v]|[;,&](?:[A-Za-z][a-z]{2}|[A-Z]{3})[A-Za-z_. -]{0,24}[=:]|\]\(/.source),
  /** One of several in an address or a connection string. */
  query: search(BARE_END, /[\r\v]|&[\w.%[\]-]{1,40}=|%26/.source),
  field: search(BARE_END, /[\r\v;]/.source),
  line: search(/[\r\n]|\s#|(?<!\\)\\+(?:\n|$)|(?<!\\)\\*(?:"|['`](?![A-Za-z\d]))/.source),
  element: /<\/|\]\]>|[\r\n"]|\\+"/,
}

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

/** The quoted string, without its quotes, or the bare word at `from`. `keyQuote`, that of a JSON key, always opens one. */
export function valueAt(text: string, from: number, end = ENDS.word, keyQuote?: string): Value | undefined {
  if (!matchesAt(OPENING_QUOTE, text, from)) return bareValue(text, from, end)
  OPENING_QUOTE.lastIndex = from
  const quote = OPENING_QUOTE.exec(text)![1]
  const start = OPENING_QUOTE.lastIndex
  if (quote !== keyQuote && (matchesAt(ENDS_JSON_STRING, text, start - 1) || matchesAt(CONTINUES_CODE, text, start))) {
    return undefined
  }
  return valueOf(text, start, quotedEnd(text, start, quote, start + JUDGED_LENGTH), quote)
}

export function bareValue(text: string, from: number, end: RegExp): Value | undefined {
  return valueOf(text, from, bareEnd(text, from, end, from + JUDGED_LENGTH), '')
}

function valueOf(text: string, from: number, to: number, quote: string): Value | undefined {
  return to > from ? { from, to, quote, start: text.slice(from, to) } : undefined
}

/** All of a value of which only the start was read. `end` is the one that it was read with. */
export function whole(text: string, { from, to, quote }: Value, end = ENDS.word): Span {
  if (to - from < JUDGED_LENGTH) return { from, to }
  return { from, to: quote ? quotedEnd(text, from, quote, Infinity) : bareEnd(text, from, end, Infinity) }
}

function bareEnd(text: string, from: number, end: RegExp, limit: number): number {
  const length = text.slice(from, limit).search(end)
  if (length < 0 && limit <= text.length) return limit
  let to = length < 0 ? text.length : from + length
  const isSetting = end === ENDS.setting || end === ENDS.rawSetting
  if (end === ENDS.element || (isSetting && matchesAt(ENDS_SETTING, text, to))) return to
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

/** A value that is never closed ends with its line, or with the JSON string that holds it. */
function quotedEnd(text: string, from: number, quote: string, limit: number): number {
  const mark = quote[quote.length - 1]
  const closing = CLOSING_QUOTES[mark] ?? mark
  const last = Math.min(limit, text.length)
  // Each level of escaping doubles the length of a quote: `"`, `\"`, `\\\"`.
  const innerLength = 2 * quote.length
  let [backslashes, escapedBreak] = [0, -1]
  for (let at = from; at < last; at++) {
    const character = text[at]
    if (character === closing && (backslashes + 1) % innerLength !== 0) {
      if (mark === "'" && matchesAt(INNER_QUOTE, text, at)) at = INNER_QUOTE.lastIndex - 1
      else if (escapedBreak >= 0 && (backslashes + 1 < quote.length || /\w/.test(text.charAt(at + 1))))
        return escapedBreak
      else return at - (backslashes + 1 < quote.length || mark !== '"' ? backslashes : quote.length - 1)
    } else if (character === '\n' || (character === '"' && mark !== '"' && matchesAt(ENDS_JSON_STRING, text, at))) {
      return escapedBreak < 0 ? at - backslashes : escapedBreak
    } else if (character === '\r' && escapedBreak < 0) escapedBreak = at
    backslashes = character === '\\' ? backslashes + 1 : 0
  }
  return escapedBreak < 0 || last === limit ? last : escapedBreak
}
