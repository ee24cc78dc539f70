// At the first difference between two runs: which attempt each run is in, and whether an unusual ending explains it.
import type { Ending } from './endings.ts'
import { endingOf, type Item } from './outline.ts'
import type { Tape } from './tape.ts'

/** Of run A, and of run B. */
export type Pair<Value> = [Value, Value]

/** A position in a run's outline. */
export interface Reader {
  tape: Tape
  items: Item[]
  at: number
}

export interface PartingAttempt {
  /** The attempt's position in `Tape.takes`, and named after that list. */
  take: number
  /** The ending of the sample in which the runs part. Null if this attempt has no such sample. */
  ending: Ending | null
  samples: number
}

const isOfModel = (item: Item | undefined): item is Item & { sample: number } => item?.sample !== undefined

/** Whether the reader's item belongs to the same attempt as the item before it. */
export function withinAttempt({ items, at }: Reader): boolean {
  return isOfModel(items[at]) && isOfModel(items[at - 1]) && items[at].attempt === items[at - 1].attempt
}

/** The attempt that the reader's item begins, or else one that came just before the item and wrote nothing. */
function nextAttemptOf({ tape, items, at }: Reader): number | undefined {
  const item = items.at(at)
  if (isOfModel(item)) return item.attempt
  const attempt = item?.attempt ?? tape.takes.length - 1
  return attempt > (items[at - 1]?.attempt ?? -1) ? attempt : undefined
}

export function partingAttempts(readers: Pair<Reader>): Pair<PartingAttempt> | undefined {
  const written = readers.map(({ items, at }) => items.at(at)).find(isOfModel)
  if (!written) return undefined
  const goingOn = readers.find(withinAttempt)
  const { sample = 0 } = goingOn?.items[goingOn.at] ?? written
  const [a, b] = readers.map((reader) => {
    const { tape, items, at } = reader
    const attempt = goingOn ? items[at - 1].attempt : nextAttemptOf(reader)
    if (attempt === undefined || attempt < 0) return undefined
    const samples = tape.takes[attempt].endings.length
    return { take: attempt, ending: sample < samples ? endingOf(tape, attempt, sample) : null, samples }
  })
  return a && b && [a, b]
}

/**
 * The ending that explains why the reader's cue differs from the other run's at `offset`, if one does: an ending that
 * broke its text off just there, a retry that discarded it, or a stop that made its tool fail.
 */
export function cutShortBy({ tape, items, at }: Reader, offset: number): Ending | null {
  const item = items.at(at)
  if (item?.cue === undefined) return null
  const { kind, text, isError } = tape.cues[item.cue]
  if (isOfModel(item)) {
    if (endingOf(tape, item.attempt, item.sample) === 'retried') return 'retried'
    const next = items.at(at + 1)
    const endsHere = offset === text.length && next?.attempt === item.attempt && next.sample === item.sample
    return (endsHere && next.ending) || null
  }
  if (kind !== 'result' || !isError) return null
  const after = items.find(({ cue }, position) => position > at && tape.cues[cue ?? -1]?.kind !== 'result')
  const endsStep = after?.attempt === item.attempt && (after.ending === 'stopped' || after.ending === 'interrupted')
  return endsStep ? after.ending! : null
}
