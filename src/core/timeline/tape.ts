// A tape is a session laid out for replay. Its cues are the things that the Theater's stage shows: prompts, blocks of
// model output, tool results and notes. Its beats are the moments at which a cue appears or grows.
import { createDeltas, reserve } from '../log/deltas.ts'
import type { Deltas, Outcome } from '../log/index.ts'
import type { Ending } from './endings.ts'

export type CueKind = 'prompt' | 'context' | 'text' | 'reasoning' | 'call' | 'result' | 'note'

/** One thing on the stage. It appears at its first beat and is complete at its last. */
export interface Cue {
  kind: CueKind
  /** The tool of a call or result, the source of context, or what a note is about. */
  name: string
  text: string
  turn: number
  /**
   * The position in `Tape.takes` of the attempt that wrote the cue, or else of the last one before it. -1 before the
   * first attempt. The name is fixed by the JSON of the `tape` route.
   */
  take: number
  /** Its index in the model's stream. -1 if the model did not write it. */
  index: number
  /** The number of the cue's sample, from 1, if its attempt wrote several side by side. Otherwise 0. */
  sample: number
  /** It came during a turn that this session ran itself: not between turns, and not copied by a fork. */
  inOwnTurn: boolean
  /** It came in one piece, and not as deltas. */
  whole: boolean
  isError: boolean
  firstBeat: number
  lastBeat: number
}

export interface DeltaCounts {
  text: number
  reasoning: number
  tools: number
}

/** One attempt and the tools that it ran. Durations are milliseconds, and null where the log has no clock. */
export interface TapeAttempt {
  turn: number
  step: number
  attempt: number
  outcome: Outcome
  /** How each of the attempt's samples ended. */
  endings: Ending[]
  model: string
  firstBeat: number
  /** The beat of the note that says it failed, or -1. */
  failedAtBeat: number
  deltas: DeltaCounts
  outputTokens: number | null
  firstTokenMs: number | null
  streamMs: number | null
  /** The longest wait between two of its deltas, and the beat that ended it. */
  stallMs: number
  stallBeat: number
  toolMs: number
}

export interface TapeInfo {
  id: string
  title: string
  /** Some deltas have no time, so they play at an even pace. */
  clockless: boolean
  tornAtLine: number | null
  /** The last turn has not ended. */
  open: boolean
  /** The last turn ended because dsh exited. */
  interrupted: boolean
}

/** A session, ready to play. It holds nothing that depends on the log's format, and only ever grows. */
export interface Tape {
  info: TapeInfo
  cues: Cue[]
  /** The attempts, in order. The name is fixed by the JSON of the `tape` route and of exported replays. */
  takes: TapeAttempt[]
  /** A row for each delta and each whole cue. `blocks` holds cue numbers; `times` starts at 0 and never falls. */
  beats: Deltas
}

export function createTape(): Tape {
  const info = { id: '', title: '', clockless: false, tornAtLine: null, open: false, interrupted: false }
  return { info, cues: [], takes: [], beats: createDeltas() }
}

/** Grows cue `number` to `end` characters at `time`. */
export function addBeat(tape: Tape, number: number, end: number, time: number): void {
  const { beats } = tape
  if (beats.length === beats.times.length) reserve(beats, 1)
  beats.times[beats.length] = time
  beats.blocks[beats.length] = number
  beats.ends[beats.length] = end
  tape.cues[number].lastBeat = beats.length++
}

/** The first row after `from` that belongs to another block, or else `limit`. */
export function runEnd(blocks: Uint32Array, from: number, limit: number): number {
  let row = from + 1
  while (row < limit && blocks[row] === blocks[from]) row++
  return row
}

/** How many positions from 0 pass `test`, by binary search. All positions that pass must come before all that fail. */
export function countWhile(length: number, test: (position: number) => boolean): number {
  let [low, high] = [0, length]
  while (low < high) {
    const middle = (low + high) >>> 1
    if (test(middle)) low = middle + 1
    else high = middle
  }
  return low
}

/** How many beats are shown at `time`. */
export function beatsAt({ beats }: Tape, time: number): number {
  return countWhile(beats.length, (beat) => beats.times[beat] <= time)
}

/** How many cues have appeared once `shown` beats are shown. */
export function cuesAt({ cues }: Tape, shown: number): number {
  return countWhile(cues.length, (number) => cues[number].firstBeat < shown)
}

/** How many characters of a cue there are once `shown` beats are shown. */
export function lengthAt({ cues, beats }: Tape, number: number, shown: number): number {
  const cue = cues[number]
  if (shown <= cue.firstBeat) return 0
  return beats.ends[shown > cue.lastBeat ? cue.lastBeat : beats.blocks.lastIndexOf(number, shown - 1)]
}

/** The first beat that brings a cue to `length` characters, or its last if none does. */
export function beatOfLength(tape: Tape, number: number, length: number): number {
  const { firstBeat, lastBeat } = tape.cues[number]
  return firstBeat + countWhile(lastBeat - firstBeat, (k) => lengthAt(tape, number, firstBeat + k + 1) < length)
}
