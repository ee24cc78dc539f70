// Turns what is typed in a text area into an edit of the recorded text.
import { commonPrefixLength, commonSuffixLength } from '../../../src/core/text.ts'

/** A text area shows every line end as a line feed. */
export const asShown = (text: string): string => text.replace(/\r\n?/g, '\n')

/** The one range of `before` that `after` replaces, and with what. */
export function changedRange(before: string, after: string): { from: number; to: number; text: string } {
  const from = commonPrefixLength(before, after)
  const sharedEnd = commonSuffixLength(before, after, from)
  return { from, to: before.length - sharedEnd, text: after.slice(from, after.length - sharedEnd) }
}

function offsetIn(text: string, shownOffset: number): number {
  let offset = shownOffset
  for (let at = text.indexOf('\r\n'); at >= 0 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++
  return offset
}

/** `text` once its text area reads `typed`. Line ends outside the change stay as they were, carriage returns too. */
export function withTyping(text: string, typed: string): string {
  const change = changedRange(asShown(text), typed)
  return text.slice(0, offsetIn(text, change.from)) + change.text + text.slice(offsetIn(text, change.to))
}
