import { isMixed, looksRandom } from './looks.ts'
import { JUDGED_LENGTH } from './spans.ts'

// A constant replacement is several times quicker than one with `$&` or `$1`.
const escaped = (text: string) => text.replace(/\\/g, '\\\\').replace(/"/g, '\\"')
const inHtml = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
const percentDecoded = (text: string) =>
  text.replace(/%([2-7][\dA-F])/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)))

/**
 * Calls `add` with each form in which a secret may stand elsewhere: escaped or not, URL- or HTML-encoded, without a
 * closing `!` or `?`, or in parts.
 */
export function forEachSpelling(value: string, add: (spelling: string) => void): void {
  add(value)
  if (!/[^\w.-]/.test(value)) return
  if (/["\\]/.test(value)) {
    const bare = value.replace(/\\{1,16}(?=["\\])/g, '')
    const once = escaped(bare)
    for (const spelling of [bare, once, escaped(once)]) if (spelling !== value) add(spelling)
  }
  if (value.length < 6) return
  if (value.length <= JUDGED_LENGTH && !/[^ -~]/.test(value)) add(encodeURIComponent(value))
  if (/[&<>]/.test(value)) add(inHtml(value))
  if (value.includes('%')) add(percentDecoded(value))
  if (/[!?]$/.test(value) && isMixed(value.slice(0, -1))) add(value.slice(0, -1))
  // The lines of a key, the values of cookies, and a password after its user's name
  if (!/[\s;]|^[\w.-]{1,64}[=:/][^=]{8}/.test(value)) return
  for (const part of value.split(/[\s;:]|=(?!=|$)|(?<=^[a-z]{1,16})\//)) {
    if (looksRandom(part.slice(0, JUDGED_LENGTH), 8)) add(part)
  }
}
