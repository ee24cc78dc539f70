import { type ChangeObject, diffArrays } from 'diff'
import type { Difference } from './compare.ts'
import type { Tape } from './tape.ts'

export interface DiffPart {
  /** Which run has these words. */
  side: 'both' | 'a' | 'b'
  text: string
}

const CHARACTERS_BEFORE = 60
const CHARACTERS_AFTER = 200

function wordsAround(tape: Tape, { sides, what }: Difference, which: 0 | 1): string[] {
  const side = sides[which]
  if (!side) return []
  const { text, name } = tape.cues[side.cue]
  const [from, to] = [Math.max(0, side.offset - CHARACTERS_BEFORE), side.offset + CHARACTERS_AFTER]
  const excerpt = text.slice(from, to).replace(/^\p{Surrogate}|\p{Surrogate}$/gu, '')
  const segments = new Intl.Segmenter(undefined, { granularity: 'word' }).segment(excerpt)
  const words = Array.from(segments, ({ segment }) => segment)
  if (from > 0) words.unshift('…')
  if (to < text.length) words.push('…')
  return what === 'tool' ? [name, ' ', ...words] : words
}

/** One removal and one addition for each stretch of change. A shared space inside a stretch does not end it. */
function group(changes: ChangeObject<string[]>[]): DiffPart[] {
  const parts: DiffPart[] = []
  let [a, b] = ['', '']
  changes.forEach(({ added, removed, value }, at) => {
    const text = value.join('')
    const isChange = added || removed || (text === ' ' && at > 0 && at < changes.length - 1)
    if (isChange && !added) a += text
    if (isChange && !removed) b += text
    if (isChange && at < changes.length - 1) return
    parts.push({ side: 'a', text: a }, { side: 'b', text: b }, { side: 'both', text: isChange ? '' : text })
    a = b = ''
  })
  return parts.filter(({ text }) => text !== '')
}

/** The words around the first difference. Its cost does not depend on how long the texts are. */
export function wordDiff(a: Tape, b: Tape, difference: Difference): DiffPart[] {
  const parts = group(diffArrays(wordsAround(a, difference, 0), wordsAround(b, difference, 1)))
  if (parts.at(-1)?.text !== '…') return parts
  // Two excerpts of one length end at different places once a run has added words. That is no difference.
  const lastMatch = parts.slice(0, -1).findLastIndex((part) => part.side === 'both')
  return lastMatch > 0 ? [...parts.slice(0, lastMatch + 1), { side: 'both', text: '…' }] : parts
}
