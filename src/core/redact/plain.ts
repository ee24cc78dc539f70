/*
 * Decodes a text to the plain text that the rules read: without colour codes and invisible characters, and with JSON's
 * escapes read. An escaped quote or backslash stays as it is, because the number of backslashes tells which string it
 * belongs to.
 */
import { anyOf, type SecretSpan } from './spans.ts'

export interface Plain {
  /** An escaped line break is `\r` here and an escaped tab `\v`, so that a rule can tell them from real ones. */
  text: string
  /** Where sorted spans of `text` lie in the original. None splits an escape, or begins or ends with a colour. */
  toOriginal(spans: SecretSpan[]): SecretSpan[]
}

const ESC = /(?:[\x1b␛]|\\{1,8}(?:u001[bB]|x1[bB]|033|e)|\^\[|#033)/.source
const INVISIBLE = anyOf(
  new RegExp(String.raw`${ESC}(?:\[[\d;:?]{0,48}[A-Za-z]|\([AB0])`),
  /\[(?:\d\d?(?:;\d{1,3}){1,8}|0|[39]\d)m/, // A colour whose ESC was lost in a paste
  // The end of a link. Its start stays, since the address in that can hold a secret.
  /\x1b\]8;;(?:\x07|\x1b\\)|(\\{1,4})u001b\]8;;\1(?:u0007|u001b\1\1)/,
  /[\u00ad\u200b-\u200d\u2060\ufeff]/,
)
const ESCAPE = /\\(?<!\\\\)\\{0,14}(?:[nrt/]|u(?!005[cC])[\da-fA-F]{4})|&quot;/.source
const ENCODED = new RegExp(`${INVISIBLE}|${ESCAPE}`, 'g')
const IS_ESCAPE = new RegExp(`^(?!${ESC}[[(\\]])${ESCAPE}`)

function decode(encoded: string): string {
  if (encoded.length !== 2 && !IS_ESCAPE.test(encoded)) return ''
  const last = encoded[encoded.length - 1]
  if (last === 'n' || last === 'r') return '\r'
  if (last === 't') return '\v'
  if (last === '/') return last
  const character = last === ';' ? '"' : String.fromCharCode(Number.parseInt(encoded.slice(-4), 16))
  // A quote that was written as a code ends no JSON string, so it must not look like one that does.
  return character === '"' ? "'" : character
}

/**
 * How many leading backslashes belong to the text and not to the escape. Each level of escaping doubles an escape's
 * backslashes, so it has a power of two of them.
 */
function ownBackslashes(encoded: string): number {
  let count = 0
  while (encoded[count] === '\\') count++
  return count - (count & -count)
}

export function plainOf(original: string): Plain {
  /** For each encoded piece: where it begins in the plain text, and how far behind the original that is after it. */
  const [starts, lags]: number[][] = [[], []]
  const widths: number[] = []
  let [text, copied] = ['', 0]
  ENCODED.lastIndex = 0
  for (let match = ENCODED.exec(original); match; match = ENCODED.exec(original)) {
    const from = match.index + ownBackslashes(match[0])
    const decoded = decode(match[0])
    starts.push(text.length + from - copied)
    widths.push(decoded.length)
    text += original.slice(copied, from) + decoded
    copied = ENCODED.lastIndex
    lags.push(copied - text.length)
  }

  function toOriginal(spans: SecretSpan[]): SecretSpan[] {
    let passed = 0
    const lag = () => (passed === 0 ? 0 : lags[passed - 1])
    return spans.map(({ from, to }) => {
      while (passed < starts.length && starts[passed] + widths[passed] <= from) passed++
      const start = from + lag()
      while (passed < starts.length && starts[passed] < to) passed++
      return { from: start, to: to + lag() }
    })
  }
  return copied === 0
    ? { text: original, toOriginal: (spans) => spans }
    : { text: text + original.slice(copied), toOriginal }
}
