import type { Masker } from '../../core/redact/index.ts'
import { head, tail } from '../../core/text.ts'

const ELLIPSIS = ' … '
const encoder = new TextEncoder()

export const byteLength = (text: string): number => encoder.encode(text).length
export const jsonBytes = (value: unknown): number => byteLength(JSON.stringify(value))

/** Bytes that `text` takes inside a JSON string. */
const escapedBytes = (text: string) => jsonBytes(text) - 2

/** `text` within `maxBytes` of JSON. The middle goes, since a message opens with its topic and ends with its ask. */
export function cut(text: string, maxBytes: number): string {
  if (text.length <= maxBytes && escapedBytes(text) <= maxBytes) return text
  let half = Math.floor(Math.min(text.length, maxBytes) / 2)
  while (half > 0) {
    const shortened = head(text, half) + ELLIPSIS + tail(text, half)
    const bytes = escapedBytes(shortened)
    if (bytes <= maxBytes) return shortened
    half = Math.min(half - 1, Math.floor((half * maxBytes) / bytes))
  }
  return ''
}

/** Masks first: a secret that was cut in two would no longer be recognised. */
export function maskAndCut(masker: Masker, text: string, maxBytes: number): string {
  return cut(masker.redact(text), maxBytes)
}

/** The newest of `items` (oldest first) that fit in `maxCount` and, as a JSON array, in `maxBytes`. */
export function newest<Item>(items: readonly Item[], maxCount: number, maxBytes: number): Item[] {
  const kept: Item[] = []
  let room = maxBytes - 2
  for (const item of items.toReversed()) {
    if (kept.length === maxCount) break
    const bytes = jsonBytes(item) + 1
    if (bytes > room) continue
    room -= bytes
    kept.push(item)
  }
  return kept.reverse()
}
