/** True where a cut would fall between the two halves of one character. */
export function splitsPair(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff
}

/** How many UTF-16 units two texts share at their start, in whole characters. */
export function commonPrefixLength(a: string, b: string): number {
  let length = b.startsWith(a) ? a.length : 0
  const limit = Math.min(a.length, b.length)
  while (length < limit && a.charCodeAt(length) === b.charCodeAt(length)) length++
  return splitsPair(a, length) || splitsPair(b, length) ? length - 1 : length
}

/** How many UTF-16 units two texts share at their end, in whole characters and not counting their first `skipped`. */
export function commonSuffixLength(a: string, b: string, skipped: number): number {
  const limit = Math.min(a.length, b.length) - skipped
  let length = 0
  while (length < limit && a.charCodeAt(a.length - 1 - length) === b.charCodeAt(b.length - 1 - length)) length++
  return length > 0 && (splitsPair(a, a.length - length) || splitsPair(b, b.length - length)) ? length - 1 : length
}

/** At most `length` UTF-16 units from the start, in whole characters. */
export const head = (text: string, length: number): string => text.slice(0, length).replace(/[\ud800-\udbff]$/, '')

/** At most `length` UTF-16 units from the end, in whole characters. */
export const tail = (text: string, length: number): string => text.slice(-length).replace(/^[\udc00-\udfff]/, '')

/** One UTF-16 unit as JSON may write it, such as `\u202e`. */
export const unicodeEscape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`

/** A visible stand-in for a character that draws nothing, such as `⟨U+200B⟩`. */
export const codePointSign = (character: string): string =>
  `⟨U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}⟩`
