// The marks and the graph of output speed along the scrubber. Both are laid out in play time, with long pauses
// shortened.
import type { Pace } from './pace.ts'
import { beatsAt, type Cue, cuesAt, type Tape } from './tape.ts'

const RANKED = ['tool', 'note', 'prompt', 'error'] as const

export interface Mark {
  kind: (typeof RANKED)[number]
  cue: number
  /** From 0 to 1 along the rail. */
  share: number
}

function markKind({ kind, isError }: Cue): Mark['kind'] | undefined {
  if (kind === 'note') return isError ? 'error' : 'note'
  if (kind === 'prompt') return 'prompt'
  return kind === 'call' ? 'tool' : undefined
}

/** How many beats lie up to the end of each of `count` equal parts. */
function partEnds(tape: Tape, pace: Pace, count: number): number[] {
  return Array.from({ length: count }, (_, part) => beatsAt(tape, pace.toReal(pace.duration * ((part + 1) / count))))
}

/** At most `count` marks. Where several fall into one part of the rail, the kind that is latest in `RANKED` wins. */
export function marksOf(tape: Tape, pace: Pace, count: number): Mark[] {
  const { cues } = tape
  const marks: Mark[] = []
  let number = 0
  for (const end of partEnds(tape, pace, count)) {
    let [best, bestRank] = [0, -1]
    for (; number < cues.length && cues[number].firstBeat < end; number++) {
      const kind = markKind(cues[number])
      if (kind && RANKED.indexOf(kind) > bestRank) [best, bestRank] = [number, RANKED.indexOf(kind)]
    }
    if (bestRank < 0) continue
    marks.push({ kind: RANKED[bestRank], cue: best, share: pace.timeOf(cues[best].firstBeat) / (pace.duration || 1) })
  }
  return marks
}

/** Deltas per second of play time, in each of `count` equal parts. */
export function deltaRates(tape: Tape, pace: Pace, count: number): number[] {
  const { cues } = tape
  const seconds = pace.duration / count / 1000
  let [number, start] = [0, 0]
  return partEnds(tape, pace, count).map((end) => {
    let deltas = end - start
    for (; number < cues.length && cues[number].firstBeat < end; number++) if (cues[number].whole) deltas--
    start = end
    return seconds > 0 ? deltas / seconds : 0
  })
}

/** The beat of the nearest mark after or before the last of `shown` beats, or else the tape's end on that side. */
export function nextMark(tape: Tape, shown: number, direction: 1 | -1): number {
  const { cues } = tape
  let number = direction > 0 ? cuesAt(tape, shown) : cuesAt(tape, shown - 1) - 1
  while (cues[number] && !markKind(cues[number])) number += direction
  return cues[number]?.firstBeat ?? (direction > 0 ? tape.beats.length - 1 : 0)
}
