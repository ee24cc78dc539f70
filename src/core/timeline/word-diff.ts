import { type ChangeObject, diffArrays } from 'diff'
import { REDACTED_SECRET } from '../redact/index.ts'
import { codePointSign } from '../text.ts'
import type { Difference } from './compare.ts'
import { type MaskedExcerpt, maskedExcerpt, type Secrets } from './excerpt.ts'
import type { Pair } from './parting.ts'
import type { Tape } from './tape.ts'

export interface DiffPart {
  /** Which run has these words. */
  side: 'both' | 'a' | 'b'
  text: string
}

const CHARACTERS_BEFORE = 60
const CHARACTERS_AFTER = 200
const ELLIPSIS = '…'

type Word = MaskedExcerpt[number]

const plain = (text: string): Word => ({ text, isSecret: false })
const shown = ({ text, isSecret }: Word) => (isSecret ? REDACTED_SECRET : text)

/** A secret is one word, so that two secrets are seen to differ and neither shows. */
function wordsOf(excerpt: MaskedExcerpt): Word[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
  return excerpt.flatMap((piece) =>
    piece.isSecret ? piece : Array.from(segmenter.segment(piece.text), ({ segment }) => plain(segment)),
  )
}

function wordsAround(text: string, offset: number, secrets: Secrets): Word[] {
  const [from, to] = [Math.max(0, offset - CHARACTERS_BEFORE), offset + CHARACTERS_AFTER]
  const words = wordsOf(maskedExcerpt(text, from, to, secrets))
  if (from > 0) words.unshift(plain(ELLIPSIS))
  if (to < text.length) words.push(plain(ELLIPSIS))
  return words
}

const SIGNS: Record<string, string> = { '\n': '↵\n', '\r': '␍', '\t': '⇥', ' ': '·' }

/** White space but for a lone space, and characters with no shape that are not part of an emoji. */
const UNSEEN = /[^\S ]| (?= )|(?<= ) |(?<!\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\p{DI}/gu
const SHAPELESS = /[\s\p{DI}]/gu
const SHAPELESS_OR_ACCENT = /[\s\p{DI}\p{Mark}]/gu

const shapeOf = (text: string) => text.replace(SHAPELESS, '').normalize()

const signOf = (character: string): string => SIGNS[character] ?? codePointSign(character)

/** `text`, which a diff shows in place of `other`, with a sign for each character that a reader would not see. */
function markUnseen(text: string, other: string): string {
  return text.replace(shapeOf(text) === shapeOf(other) ? SHAPELESS_OR_ACCENT : UNSEEN, signOf)
}

/** One removal and one addition for each stretch of change. A shared space inside a stretch does not end it. */
function group(changes: ChangeObject<Word[]>[]): DiffPart[] {
  const parts: DiffPart[] = []
  let [a, b] = ['', '']
  changes.forEach(({ added, removed, value }, at) => {
    const text = value.map(shown).join('')
    const isChange = added || removed || (text === ' ' && at > 0 && at < changes.length - 1)
    if (isChange && !added) a += text
    if (isChange && !removed) b += text
    if (isChange && at < changes.length - 1) return
    parts.push({ side: 'a', text: markUnseen(a, b) }, { side: 'b', text: markUnseen(b, a) })
    parts.push({ side: 'both', text: isChange ? '' : text })
    a = b = ''
  })
  return parts.filter(({ text }) => text !== '')
}

function diffWords(a: Word[], b: Word[]): DiffPart[] {
  const comparator = (left: Word, right: Word) => left.text === right.text && left.isSecret === right.isSecret
  return group(diffArrays(a, b, { comparator }))
}

/** The words around the first difference. Its cost does not depend on how long the texts are. */
export function wordDiff(a: Tape, b: Tape, { sides, what }: Difference, secrets: Secrets = () => []): DiffPart[] {
  const [left, right] = [a, b].map((tape, which) => {
    const side = sides[which]
    if (!side || (side.isShared && !sides[1 - which]?.isShared)) return []
    const { text, name } = tape.cues[side.cue]
    const words = wordsAround(text, side.offset, secrets)
    return what === 'tool' ? [...wordsOf(maskedExcerpt(name, 0, name.length, secrets)), plain(' '), ...words] : words
  })
  const parts = diffWords(left, right)
  if (parts.at(-1)?.text !== ELLIPSIS) return parts
  // Both excerpts have the same length, so where one run added words they end at different places. Drop the tail after
  // the last shared words, which would look like a difference.
  const lastMatch = parts.slice(0, -1).findLastIndex((part) => part.side === 'both')
  return lastMatch > 0 ? [...parts.slice(0, lastMatch + 1), { side: 'both', text: ELLIPSIS }] : parts
}

/** The words of two short texts that were cut out around their first difference. */
export const excerptDiff = (a: string, b: string): DiffPart[] => diffWords(wordsOf([plain(a)]), wordsOf([plain(b)]))

/** Two excerpts, to be read one above the other. What differs between them and could not be seen is marked. */
export function sideBySide([a, b]: Pair<MaskedExcerpt>): Pair<string> {
  const parts = diffWords(wordsOf(a), wordsOf(b))
  const without = (other: DiffPart['side']) => parts.map(({ side, text }) => (side === other ? '' : text)).join('')
  return [without('b'), without('a')]
}
