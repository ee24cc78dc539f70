// A patch is a stretch of a tape as JSON. The host sends patches to the page as a session grows, and an exported replay
// holds its whole tape as one.
import { reserve } from '../log/deltas.ts'
import { addBeat, countWhile, type Cue, lengthAt, type Tape, type TapeAttempt, type TapeInfo } from './tape.ts'

export interface Patch {
  format: 1
  info: TapeInfo
  /** The cues that grew, by number. `text` holds only what is new. */
  cues: [number: number, cue: Cue][]
  /**
   * `takes` holds the tape's attempts from position `firstTake` on. Both names are fixed by the JSON of the `tape`
   * route.
   */
  firstTake: number
  takes: TapeAttempt[]
  /** For each beat: the time since the one before, and how many characters it adds. */
  gaps: number[]
  lengths: number[]
  /** Pairs of a cue's number and how many beats in a row are its own. */
  runs: number[]
}

/** The patch that extends a copy of the tape from `from` beats to `to` beats. */
export function patchFrom(tape: Tape, from: number, to = tape.beats.length): Patch {
  const { times, blocks, ends } = tape.beats
  const spans = new Map<number, { from: number; to: number }>()
  const [gaps, lengths] = [Array<number>(to - from), Array<number>(to - from)]
  const runs: number[] = []
  for (let beat = from; beat < to;) {
    const [number, runStart] = [blocks[beat], beat]
    const start = spans.has(number) ? 0 : lengthAt(tape, number, from)
    const span = spans.get(number) ?? { from: start, to: start }
    spans.set(number, span)
    for (; beat < to && blocks[beat] === number; beat++) {
      gaps[beat - from] = times[beat] - (beat > 0 ? times[beat - 1] : 0)
      lengths[beat - from] = ends[beat] - span.to
      span.to = ends[beat]
    }
    runs.push(number, beat - runStart)
  }
  const attemptsBefore = (beat: number) => countWhile(tape.takes.length, (at) => tape.takes[at].firstBeat < beat)
  // The attempt that was in progress at `from` is sent again, since it may have changed.
  const firstAttempt = Math.max(0, attemptsBefore(from) - 1)
  return {
    format: 1,
    info: tape.info,
    cues: Array.from(spans, ([number, span]) => {
      const cue = tape.cues[number]
      return [number, { ...cue, text: cue.text.slice(span.from, span.to) }]
    }),
    firstTake: firstAttempt,
    takes: tape.takes.slice(firstAttempt, attemptsBefore(to + 1)),
    gaps,
    lengths,
    runs,
  }
}

export function applyPatch(tape: Tape, patch: Patch): void {
  const { beats, cues } = tape
  const lengths = new Map<number, number>()
  for (const [number, cue] of patch.cues) {
    const before = cues[number]?.text ?? ''
    lengths.set(number, before.length)
    cues[number] = { ...cue, text: before + cue.text }
  }
  reserve(beats, patch.gaps.length)
  let time = beats.length > 0 ? beats.times[beats.length - 1] : 0
  for (let [run, at] = [0, 0]; run < patch.runs.length; run += 2) {
    const number = patch.runs[run]
    let end = lengths.get(number) ?? 0
    for (const last = at + patch.runs[run + 1]; at < last; at++) {
      addBeat(tape, number, (end += patch.lengths[at]), (time += patch.gaps[at]))
    }
    lengths.set(number, end)
  }
  patch.takes.forEach((attempt, at) => (tape.takes[patch.firstTake + at] = attempt))
  tape.info = patch.info
}
