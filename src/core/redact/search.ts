/* Applies many rules in one pass over a text: a rule is tried only where one of its openings stands. */
import { openingsOf } from './openings.ts'
import type { Rule, SecretSpan } from './spans.ts'

export type SecretSearch = (text: string) => SecretSpan[]

/** A rule, and how far it has read the text at hand. */
interface Cursor {
  locate: Rule['locate']
  pattern: RegExp
  resumeAt: number
}

interface Entry {
  opening: string
  cursor: Cursor
}

/**
 * Finds rules by the next three characters of the text, which are hashed to a slot. `listAt[slot]` is the position in
 * `lists` of the openings that begin so. Position 0 is the empty list.
 */
interface Index {
  listAt: Uint16Array
  lists: Entry[][]
}

/** A label at the very end of one secret can introduce the next, so a rule resumes this far before that end. */
const OVERLAP = 12
/** A rule with a shorter opening would be tried too often, so it is not indexed and searches the text by itself. */
const SHORTEST_OPENING = 2

const BITS = 6
const SLOTS = 1 << (3 * BITS)

/**
 * Hashes a character to six bits: 32 to 63 for ASCII letters, whatever their case, and mostly below 32 for the rest.
 */
const fold = (code: number) => (code & 31) | (Number(code >> 6 === 1) << 5)
const roll = (slot: number, code: number) => ((slot << BITS) | fold(code)) & (SLOTS - 1)

function slotsOf(opening: string): number[] {
  const start = roll(roll(0, opening.charCodeAt(0)), opening.charCodeAt(1))
  if (opening.length > 2) return [roll(start, opening.charCodeAt(2))]
  return Array.from({ length: 1 << BITS }, (_, last) => (start << BITS) | last)
}

function opensAt(text: string, at: number, opening: string): boolean {
  if (at + opening.length > text.length) return false
  for (let k = opening.length - 1; k >= 0; k--) {
    if ((text.charCodeAt(at + k) | 32) !== (opening.charCodeAt(k) | 32)) return false
  }
  return true
}

/** Adds the secrets of the rule's next match from `at` to `spans`, and tells whether there was a match. */
function advance(cursor: Cursor, text: string, at: number, spans: SecretSpan[]): boolean {
  const { pattern } = cursor
  pattern.lastIndex = at
  const match = pattern.exec(text)
  if (!match) return false
  const found = cursor.locate(text, match, pattern)
  const count = spans.length
  if (Array.isArray(found)) for (const span of found) spans.push(span)
  else if (found) spans.push(found)
  cursor.resumeAt = Math.max(pattern.lastIndex, spans.length > count ? spans[spans.length - 1].to - OVERLAP : 0)
  return true
}

function tryEntries(entries: Entry[], text: string, at: number, spans: SecretSpan[]): void {
  for (let k = 0; k < entries.length; k++) {
    const { opening, cursor } = entries[k]
    if (at >= cursor.resumeAt && opensAt(text, at, opening)) advance(cursor, text, at, spans)
  }
}

/** Past the end of the text there are zeros, because an opening of two characters can end it. */
const codeAt = (text: string, at: number) => (at < text.length ? text.charCodeAt(at) : 0)
const slotAt = (text: string, at: number) =>
  roll(roll(roll(0, codeAt(text, at)), codeAt(text, at + 1)), codeAt(text, at + 2))

/** The next place from `from` that may have a list. Nearly every character passes through this loop, so it does nothing else. */
function nextListed(listAt: Uint16Array, text: string, from: number): number {
  let slot = roll(roll(0, text.charCodeAt(from)), text.charCodeAt(from + 1))
  for (let end = from + 2; end < text.length; end++) {
    slot = roll(slot, text.charCodeAt(end))
    if (listAt[slot] !== 0) return end - 2
  }
  return text.length - 2
}

function tryOpenings({ listAt, lists }: Index, text: string, spans: SecretSpan[]): void {
  for (let at = 0; at + 2 <= text.length; at++) {
    at = nextListed(listAt, text, at)
    tryEntries(lists[listAt[slotAt(text, at)]], text, at, spans)
  }
}

function enter({ listAt, lists }: Index, entry: Entry): void {
  for (const slot of slotsOf(entry.opening)) lists[(listAt[slot] ||= lists.push([]) - 1)].push(entry)
}

/** Finds what `rules` would if each searched the whole text, in no order. */
export function searchFor(rules: Rule[]): SecretSearch {
  const index: Index = { listAt: new Uint16Array(SLOTS), lists: [[]] }
  const cursors = rules.map(({ pattern: { source, flags }, locate }) => {
    const openings = openingsOf(source)
    const isIndexed = openings.every(({ length }) => length >= SHORTEST_OPENING)
    const cursor = { locate, pattern: new RegExp(source, flags + (isIndexed ? 'y' : 'g')), resumeAt: 0 }
    if (isIndexed) for (const opening of openings) enter(index, { opening, cursor })
    return cursor
  })
  const unindexed = cursors.filter(({ pattern }) => pattern.global)

  return (text) => {
    const spans: SecretSpan[] = []
    for (const cursor of cursors) cursor.resumeAt = 0
    for (const cursor of unindexed) while (advance(cursor, text, cursor.resumeAt, spans));
    tryOpenings(index, text, spans)
    return spans
  }
}
