/* Keeps JSON valid when its text is masked. */
import { isJson } from '../json.ts'
import { REDACTED_SECRET, type SecretSpan } from './spans.ts'

/** A secret, and the text that takes its place. */
export interface Mask extends SecretSpan {
  text: string
}

const AFTER_JSON_KEY = /(?<=[\w\u4e00-\u9fff](\\{0,7}")[ \t]{0,8}:[ \t]{0,32})/y
const NUMBER = /^-?\d[\d.e+-]{0,90}$/i

/** Where JSON had a number the mask needs quotes, escaped as deeply as those of the key. */
function maskOf(text: string, from: number, to: number): Mask {
  if (text.charCodeAt(from) > 57 || !NUMBER.test(text.slice(from, to))) return { from, to, text: REDACTED_SECRET }
  AFTER_JSON_KEY.lastIndex = from
  const quote = AFTER_JSON_KEY.exec(text)?.[1] ?? ''
  return { from, to, text: quote + REDACTED_SECRET + quote }
}

/** A bare number, `true` or `null` is JSON too, but is treated as ordinary text. */
const isJsonText = (text: string): boolean => /^\s*["[{]/.test(text) && isJson(text)

const NUMBER_OR_QUOTE = /-?\d[\d.eE+-]*|"/g

/** Masks only the insides of strings, by whole escapes, and whole numbers. */
function masksInJson(text: string, spans: SecretSpan[]): Mask[] {
  const masks: Mask[] = []
  let next = 0
  const isSecret = (from: number, to: number) => {
    while (next < spans.length && spans[next].to <= from) next++
    return next < spans.length && spans[next].from < to
  }
  NUMBER_OR_QUOTE.lastIndex = 0
  for (let match; next < spans.length && (match = NUMBER_OR_QUOTE.exec(text));) {
    let at = NUMBER_OR_QUOTE.lastIndex
    if (match[0] !== '"') {
      if (isSecret(match.index, at)) masks.push({ from: match.index, to: at, text: `"${REDACTED_SECRET}"` })
      continue
    }
    const step = () => (text[at] !== '\\' ? 1 : text[at + 1] === 'u' ? 6 : 2)
    while (text[at] !== '"') {
      const from = at
      while (text[at] !== '"' && isSecret(at, at + step())) at += step()
      if (at > from) masks.push(maskOf(text, from, at))
      else at += step()
    }
    NUMBER_OR_QUOTE.lastIndex = at + 1
  }
  return masks
}

/** The masks for sorted, disjoint `spans` of `text`. If `text` is JSON, it still is with them in place. */
export function masksFor(text: string, spans: SecretSpan[]): Mask[] {
  return spans.length > 0 && isJsonText(text)
    ? masksInJson(text, spans)
    : spans.map(({ from, to }) => maskOf(text, from, to))
}
