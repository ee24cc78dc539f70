/*
 * Finds where a value ends, in plain text and in text that is JSON-escaped any number of times.
 * Each scan searches for the end instead of matching the body: a repeated group overflows V8's stack on long input.
 */

export const REDACTED_SECRET = '[REDACTED_SECRET]'

export interface Span {
  from: number
  to: number
}

export interface Value extends Span {
  quoted: boolean
}

/** Of a triple quote, the last one counts. */
const OPENING_QUOTE = /(?:(?:\\{0,7}"){2}(?=\\{0,7}"\w)|''(?='\w))?(?<quote>\\{0,15}"|['`“‘「])/y
const CLOSING_QUOTES: Record<string, string> = { '“': '”', '‘': '’', '「': '」' }
const QUOTE_OR_BREAK = /(?<!\\)(\\*)(["'`”’」\r\n])|(?<!\\)\\n/g
const ENDS_JSON_STRING = /"\s*(?:[,:]\s*(?:["{[\d-]|\\+["n]|true|false|null|$)|[}\]]\s*(?:[,}\]"\\]|$)|\\+n|$)/y
/** What follows the quote in `ask("Password: ")` or `"token=" + token`, where it closes a string. */
const CONTINUES_CODE = /[\s)]|[,;+.]\s|\+\w+[+)]|\.(?:length|concat|format)/y
const WORD_END =
  /[\s\u3000-\u9fff\uff00-\uffef“”‘’]|(?<!\\)\\+(?:[nrt\s]|u[3-9f]|$)|(?<!\\)\\*["'`](?![A-Za-z0-9])|[&;,][\w.-]{1,40}[=:]|<\/|$/g
const LINE_END = /[\r\n]|\s#|(?<!\\)\\+(?:[nr\r\n]|$)|(?<!\\)\\*"|(?<!\\)\\*['`](?![A-Za-z0-9])|$/g
const TRAILING_PUNCTUATION = ',;:.)}] \t'

export function matchesAt(stickyPattern: RegExp, text: string, position: number): boolean {
  stickyPattern.lastIndex = position
  return stickyPattern.test(text)
}

/** Where `globalPattern` next matches, or the end of the text. */
function nextMatch(globalPattern: RegExp, text: string, from: number): number {
  globalPattern.lastIndex = from
  return globalPattern.exec(text)?.index ?? text.length
}

/** The quoted string, without its quotes, or the bare word at `from`. After a JSON key, that key's quote always opens a string. */
export function valueAt(text: string, from: number, keyQuote?: string): Value | undefined {
  OPENING_QUOTE.lastIndex = from
  const opening = OPENING_QUOTE.exec(text)?.groups!.quote
  if (!opening) return bareValue(text, from, WORD_END)
  const start = OPENING_QUOTE.lastIndex
  const closes = matchesAt(ENDS_JSON_STRING, text, start - 1) || matchesAt(CONTINUES_CODE, text, start)
  if (closes && opening !== keyQuote) return undefined
  const to = quotedEnd(text, start, opening)
  return to > start ? { from: start, to, quoted: true } : undefined
}

/** The rest of the line at `from`, up to a comment or the end of the string around it. */
export function restOfLine(text: string, from: number): Value | undefined {
  return bareValue(text, from, LINE_END)
}

function bareValue(text: string, from: number, end: RegExp): Value | undefined {
  let to = nextMatch(end, text, from)
  while (to > from && TRAILING_PUNCTUATION.includes(text[to - 1]) && !text.endsWith(REDACTED_SECRET, to)) to--
  return to > from ? { from, to, quoted: false } : undefined
}

/** An unclosed value ends with its line, or with the JSON string that holds it. */
function quotedEnd(text: string, from: number, opening: string): number {
  const mark = opening.at(-1)!
  const closing = CLOSING_QUOTES[mark] ?? mark
  // Each level of escaping doubles the length of a quote: `"`, `\"`, `\\\"`.
  const innerQuoteLength = 2 * opening.length
  QUOTE_OR_BREAK.lastIndex = from
  for (let match = QUOTE_OR_BREAK.exec(text); match; match = QUOTE_OR_BREAK.exec(text)) {
    const [found, backslashes, character] = match
    if (character === undefined) {
      if (opening !== '"') return match.index
    } else if (character === '\n' || character === '\r') {
      return match.index
    } else if (character === closing) {
      if (found.length % innerQuoteLength !== 0) return match.index
    } else if (character === '"' && matchesAt(ENDS_JSON_STRING, text, match.index + backslashes.length)) {
      return match.index
    }
  }
  return text.length
}
