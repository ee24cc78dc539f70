// Notes that tell the user what happened to a turn's request unasked: waits, retries, another model. They are derived
// from the session log, so they are still there after a reload.
import type { Attempt, Deltas, Turn } from '../log/index.ts'
import type { ReplyFacts } from './reply-facts.ts'

export type TurnNote =
  /** Shown only while the wait lasts. Afterwards, `waited` takes its place. */
  | { kind: 'waiting'; attempt: number; seconds: number }
  | { kind: 'waited'; seconds: number }
  | { kind: 'repeated'; count: number }
  /**
   * Attempts `first` to `last` failed with the same message. `text` is their partial output, if nothing else shows it.
   */
  | { kind: 'failed'; first: number; last: number; message: string; text?: string }
  | { kind: 'otherModel'; asked: string; served: string }
  | { kind: 'unknownReason'; reason: string }
  | { kind: 'overran' }
  // The rest are Gemini Mode's.
  | { kind: 'dropped' | 'overflowed'; count: number }
  | { kind: 'quoted' | 'unanswered' }

/** A wait of 10 s must be shown. This is lower, to leave time for the note to reach the page. */
const NOTABLE_WAIT_MS = 7000

const secondsIn = (ms: number): number => Math.floor(ms / 1000)

export function replyNotes({ servedModel, unknownReason, overran }: ReplyFacts, asked: string | undefined): TurnNote[] {
  const notes: TurnNote[] = []
  if (asked && servedModel && servedModel !== asked) notes.push({ kind: 'otherModel', asked, served: servedModel })
  if (unknownReason !== undefined) notes.push({ kind: 'unknownReason', reason: unknownReason })
  if (overran) notes.push({ kind: 'overran' })
  return notes
}

/** The longest time for which one of the attempt's blocks, or the attempt as a whole, got no text. */
function longestSilence(attempt: Attempt, { times, blocks }: Deltas): number {
  const start = attempt.time
  const lastText = attempt.lastDeltaTime || start
  // An interrupted attempt's `endTime` is when its session was next opened, so its last text counts as its end.
  const end = attempt.outcome === 'interrupted' ? lastText : attempt.endTime || lastText
  if (!start || end - start < NOTABLE_WAIT_MS) return 0
  // A Gemini answer's blocks follow one another, whereas a run's samples all start with the request.
  const isSequential = attempt.blocks.some(({ type }) => type === 'reasoning')
  const heard = new Map<number, number>()
  let longest = end - lastText
  for (let row = attempt.deltasBefore; row < attempt.deltasEnd; row++) {
    const block = isSequential ? 0 : blocks[row]
    longest = Math.max(longest, times[row] - (heard.get(block) ?? start))
    heard.set(block, times[row])
  }
  return longest
}

/** How long the turn's attempts waited, and how often dsh repeated its request. */
export function attemptNotes({ attempts }: Turn, deltas: Deltas): TurnNote[] {
  const notes: TurnNote[] = []
  const silence = Math.max(0, ...attempts.map((attempt) => longestSilence(attempt, deltas)))
  if (silence >= NOTABLE_WAIT_MS) notes.push({ kind: 'waited', seconds: secondsIn(silence) })
  const count = Math.max(0, ...attempts.map(({ attempt }) => attempt))
  if (count > 1) notes.push({ kind: 'repeated', count })
  return notes
}

/** The turn's failed attempts, less the one that ended it: that one's cause is the turn's own error. */
export function retriedAttempts({ attempts, end }: Turn): Attempt[] {
  return attempts.slice(0, end?.error ? -1 : undefined).filter(({ outcome }) => outcome === 'failed')
}

/** Attempts in a row that failed with the same words share a note, unless `textOf` has something to show for one. */
export function failureNotes(failed: Attempt[], textOf: (attempt: Attempt) => string = () => ''): TurnNote[] {
  const notes: Extract<TurnNote, { kind: 'failed' }>[] = []
  for (const attempt of failed) {
    const [number, message, text] = [attempt.attempt, attempt.finish?.failure?.message ?? '', textOf(attempt)]
    const previous = notes.at(-1)
    if (previous?.message === message && previous.last === number - 1 && !previous.text && !text) previous.last = number
    else notes.push({ kind: 'failed', first: number, last: number, message, ...(text && { text }) })
  }
  return notes
}

/** When an open turn last got text or began an attempt. */
export function lastActivity({ startTime, attempts, messages }: Turn): number {
  const { time = 0, lastDeltaTime = 0, endTime = 0 } = attempts.at(-1) ?? {}
  return Math.max(startTime, messages.at(-1)?.time ?? 0, time, lastDeltaTime, endTime)
}

/** The note for a turn that is still running and has been silent for `silenceMs`, if that is long enough to mention. */
export function waitingNotes({ attempts }: Turn, silenceMs: number): TurnNote[] {
  if (silenceMs < NOTABLE_WAIT_MS) return []
  const last = attempts.at(-1)
  const number = last?.outcome === 'streaming' ? last.attempt : last?.outcome === 'failed' ? last.attempt + 1 : 1
  return [{ kind: 'waiting', attempt: number, seconds: secondsIn(silenceMs) }]
}
