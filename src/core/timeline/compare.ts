// Finds the first difference between two runs, by walking their outlines side by side.
import { commonPrefixLength } from '../text.ts'
import type { Ending } from './endings.ts'
import { type Item, outlineOf } from './outline.ts'
import { cutShortBy, type Pair, type PartingAttempt, partingAttempts, type Reader, withinAttempt } from './parting.ts'
import { beatOfLength, type Tape } from './tape.ts'

/** Where one run stands at the first difference. */
export interface Side {
  cue: number
  /** The first character that differs, in UTF-16 units of the cue's text. */
  offset: number
  /** The beat that wrote it. */
  beat: number
  /** The cue is the last one that both runs have. They differ in what followed it. */
  isShared: boolean
}

export interface Difference {
  /**
   * `length`: one run has ended, and that side is null. `status`: only one of two results is an error. `end`: the text
   * is the same so far, but an attempt or a turn ended in another way.
   */
  what: 'text' | 'kind' | 'tool' | 'status' | 'length' | 'end'
  sides: Pair<Side | null>
  /** For each run: the ending that makes this difference, if one does. */
  endings: Pair<Ending | null>
  /** The attempts in which the runs part. Absent if they part in a prompt or a tool result, or between attempts. */
  calls?: Pair<PartingAttempt>
  /** A run has a prompt or a tool result here. */
  inInput: boolean
}

/** `unknown`: all that can be read matches, but a log does not hold the end of its run. `endings` says which. */
export type Comparison =
  | { verdict: 'same' }
  | { verdict: 'unknown'; endings: Pair<Ending | null> }
  | ({ verdict: 'different' } & Difference)

const itemOf = ({ items, at }: Reader): Item | undefined => items[at]
const cueOf = (reader: Reader) => reader.tape.cues[itemOf(reader)?.cue ?? -1] as Tape['cues'][number] | undefined
const isOpen = (ending: Ending | null | undefined) => ending === 'running' || ending === 'cut-off'
const both = <From, To>([a, b]: Pair<From>, change: (own: From, other: From) => To): Pair<To> => [
  change(a, b),
  change(b, a),
]

function cueDifference(readers: Pair<Reader>): Difference['what'] | undefined {
  const [a, b] = both(readers, cueOf)
  if (!a || !b) return 'length'
  if (a.kind !== b.kind) return 'kind'
  if (a.kind === 'call' && a.name !== b.name) return 'tool'
  if (a.text !== b.text) return 'text'
  return a.isError === b.isError ? undefined : 'status'
}

function matches(readers: Pair<Reader>): boolean {
  const [a, b] = both(readers, itemOf)
  if ((a?.mayRetry && b?.ending === 'retried') || (b?.mayRetry && a?.ending === 'retried')) return true
  if (a?.ending || b?.ending) return a?.ending === b?.ending && !isOpen(a?.ending)
  return !cueDifference(readers)
}

function sideAt({ tape }: Reader, cue: number | undefined, offset: number, isShared = false): Side | null {
  return cue === undefined ? null : { cue, offset, beat: beatOfLength(tape, cue, offset + 1), isShared }
}

function endOfShared(reader: Reader): Side | null {
  const cue = reader.items.findLast((item, at) => at < reader.at && item.cue !== undefined)?.cue
  return sideAt(reader, cue, cue === undefined ? 0 : reader.tape.cues[cue].text.length, true)
}

/** The reader, moved past any endings to its next cue. */
function atNextCue(reader: Reader): Reader {
  let { at } = reader
  while (reader.items[at]?.ending) at++
  return { ...reader, at }
}

/** Where to point in each run when one has an ending that the other lacks. */
function locateEnding(readers: Pair<Reader>): Pick<Difference, 'what' | 'sides'> {
  const writesOn = (reader: Reader) => (cueOf(reader)?.index ?? -1) >= 0
  const sides = both(readers, (own, other) => {
    if (writesOn(own)) return sideAt(own, itemOf(own)?.cue, 0)
    return writesOn(other) && !cueOf(atNextCue(own)) ? null : endOfShared(own)
  })
  return { what: sides.includes(null) ? 'length' : 'end', sides }
}

function describe(readers: Pair<Reader>): Difference {
  const attempts = partingAttempts(readers)
  // If one run is still writing in an attempt that the other has completed, a later ending of the other is not the
  // cause.
  const stated = both(readers, (own, other) =>
    withinAttempt(other) && !withinAttempt(own) ? null : (itemOf(own)?.ending ?? null),
  )
  if (stated.some(Boolean)) return { ...locateEnding(readers), endings: stated, calls: attempts, inInput: false }
  const next = both(readers, atNextCue)
  const [a, b] = both(next, cueOf)
  const what = cueDifference(next) ?? 'text'
  const offset = what === 'text' ? commonPrefixLength(a!.text, b!.text) : 0
  return {
    what,
    sides: both(next, (own) => sideAt(own, itemOf(own)?.cue, offset)),
    endings: both(readers, (own) => cutShortBy(own, what === 'text' ? offset : -1)),
    calls: attempts,
    inInput: !attempts && [a, b].some((cue) => cue && cue.index < 0),
  }
}

/** Moves the reader to the next sample of the same attempt. False if there is none. */
function skipSample(reader: Reader): boolean {
  const { attempt, sample } = itemOf(reader) ?? {}
  while (sample !== undefined && itemOf(reader)?.attempt === attempt && itemOf(reader)?.sample === sample) reader.at++
  return sample !== undefined && withinAttempt(reader)
}

/**
 * Compares prompts, text, reasoning, tool names, arguments, results, and how attempts and turns ended; never ids,
 * timing or how deltas were cut. Text that an unfinished run has not written yet does not count as a difference.
 */
export function compareTapes(a: Tape, b: Tape): Comparison {
  const readers = both([a, b], (tape): Reader => ({ tape, items: outlineOf(tape), at: 0 }))
  let undecided: Comparison | undefined
  while (itemOf(readers[0]) || itemOf(readers[1])) {
    if (matches(readers)) {
      for (const reader of readers) reader.at++
      continue
    }
    const difference = describe(readers)
    if (!difference.endings.some(isOpen)) return { verdict: 'different', ...difference }
    undecided ??= {
      verdict: 'unknown',
      endings: both(difference.endings, (ending) => (isOpen(ending) ? ending : null)),
    }
    if (!readers.map(skipSample).every(Boolean)) break
  }
  return undecided ?? { verdict: 'same' }
}
