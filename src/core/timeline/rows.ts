// The Theater's stage as a list of rows, of which only those around the viewport are made. A long cue is split into
// many rows, so each is quick to lay out, and drawing costs the same anywhere in a session of any length.
import { splitsPair } from '../text.ts'
import { type Cue, cuesAt, lengthAt, type Tape } from './tape.ts'

const ROW_CHARACTERS = 1500
const FOLD_CHARACTERS = 480
const FOLD_LINES = 6
/** A guess at the characters in a line on screen. It only decides how many rows are enough to fill the viewport. */
const LINE_CHARACTERS = 100

export interface RowPlace {
  cue: number
  part: number
}

export interface StageItem extends RowPlace {
  from: number
  to: number
  /** The last row of its cue so far. */
  last: boolean
}

export interface StageView {
  tape: Tape
  /** How many beats are shown. */
  shown: number
  include(cue: Cue): boolean
  /** Cues that are shown in full though they are long. */
  unfolded: ReadonlySet<number>
}

/**
 * Where row `part` of a text starts: after a line if possible, else after a word. More text never moves an earlier
 * start.
 */
function partStart(text: string, part: number): number {
  const limit = part * ROW_CHARACTERS
  if (part === 0 || limit >= text.length) return Math.min(limit, text.length)
  const before = text.slice(limit - ROW_CHARACTERS + 1, limit)
  // `includes` comes first because it finds that a character is absent many times faster than `lastIndexOf`.
  const breaker = before.includes('\n') ? '\n' : before.includes(' ') && ' '
  const kept = breaker ? before.lastIndexOf(breaker) + 1 : 0
  if (kept > 0) return limit - before.length + kept
  return splitsPair(text, limit) ? limit - 1 : limit
}

/** How much of a cue shows until it is unfolded. What the model streams is never folded. */
export function foldedLength({ kind, text, index }: Cue): number {
  if (index >= 0) return text.length
  if (kind === 'context') return 0
  const scale = kind === 'prompt' ? 3 : 1
  const { length } = text
    .slice(0, FOLD_CHARACTERS * scale)
    .split('\n', FOLD_LINES * scale)
    .join('\n')
  // A cue is not folded if that would hide less than it shows.
  if (text.length < length * 2 + FOLD_LINES) return text.length
  return splitsPair(text, length) ? length - 1 : length
}

function shownLength(view: StageView, number: number): number {
  const length = lengthAt(view.tape, number, view.shown)
  return view.unfolded.has(number) ? length : Math.min(length, foldedLength(view.tape.cues[number]))
}

/** The row that holds the character before `offset`. */
export function partAt(text: string, offset: number): number {
  const part = Math.floor(offset / ROW_CHARACTERS) + 1
  if (partStart(text, part) < offset) return part
  return part > 1 && partStart(text, part - 1) >= offset ? part - 2 : part - 1
}

/** Rows from `start` on, or back from it, as long as the caller takes them. */
function* walk(view: StageView, start: RowPlace, direction: 1 | -1): Generator<StageItem> {
  const count = cuesAt(view.tape, view.shown)
  for (let number = Math.min(start.cue, count - 1); number >= 0 && number < count; number += direction) {
    const cue = view.tape.cues[number]
    if (!view.include(cue)) continue
    const length = shownLength(view, number)
    if (length === 0 && (cue.kind === 'text' || cue.kind === 'reasoning')) continue
    const lastPart = partAt(cue.text, length)
    let part = number === start.cue ? Math.min(start.part, lastPart) : direction > 0 ? 0 : lastPart
    for (; part >= 0 && part <= lastPart; part += direction) {
      const last = part === lastPart
      yield {
        cue: number,
        part,
        from: partStart(cue.text, part),
        to: last ? length : partStart(cue.text, part + 1),
        last,
      }
    }
  }
}

function rowsFilling(rows: Iterable<StageItem>, lines: number): StageItem[] {
  const kept: StageItem[] = []
  for (const row of rows) {
    kept.push(row)
    if ((lines -= 1 + (row.to - row.from) / LINE_CHARACTERS) <= 0) break
  }
  return kept
}

/** About `lines` of text that end with the newest row, or as many on each side of `centre`. */
export function stageItems(view: StageView, lines: number, centre?: RowPlace): StageItem[] {
  const before = rowsFilling(walk(view, centre ?? { cue: Infinity, part: 0 }, -1), lines).reverse()
  if (!centre) return before
  const last = before.at(-1)
  const after = rowsFilling(walk(view, last ?? centre, 1), lines)
  return [...before, ...after.slice(last ? 1 : 0)]
}
