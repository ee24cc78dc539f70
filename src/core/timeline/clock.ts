/** In a log without times, each delta and each whole cue plays this long after the one before. */
const UNTIMED_DELTA_MS = 30
export const UNTIMED_CUE_MS = 400
/**
 * Longer gaps than ten years are cut to this. They come from a broken clock, and would cost later times their
 * precision.
 */
const MAX_GAP_MS = 10 * 365 * 86_400_000

const NOW = 0
const LAST_LOGGED = 1

/**
 * Writes the tape time of each `logged` time into `into` from `at` on, and tells whether all had a time. This runs for
 * every delta, and V8 optimises a small function of typed arrays early and keeps it so.
 */
function convert(
  state: Float64Array,
  logged: Float64Array,
  into: Float64Array,
  at: number,
  untimedGap: number,
): boolean {
  let now = state[NOW]
  let last = state[LAST_LOGGED]
  let allTimed = true
  for (let k = 0; k < logged.length; k++) {
    const time = logged[k]
    if (time <= 0) {
      now += untimedGap
      allTimed = false
    } else {
      // Half of all gaps are 0, so `Math.max(0, gap)` would be a branch that the processor cannot predict.
      const gap = time - last
      if (last > 0 && gap >= 0) now += gap < MAX_GAP_MS ? Math.floor(gap) : MAX_GAP_MS
      last = time
    }
    into[at + k] = now
  }
  state[NOW] = now
  state[LAST_LOGGED] = last
  return allTimed
}

/** Turns logged times, which can fall or be missing, into whole milliseconds that start at 0 and never fall. */
export class Clock {
  readonly #state = new Float64Array(2)
  readonly #one = new Float64Array(1)

  next(time: number, untimedGap: number): number {
    this.#one[0] = time
    convert(this.#state, this.#one, this.#one, 0, untimedGap)
    return this.#one[0]
  }

  /** Writes the times of a row of deltas from position `at` on. False if any of them had no time. */
  run(logged: Float64Array, into: Float64Array, at: number): boolean {
    return convert(this.#state, logged, into, at, UNTIMED_DELTA_MS)
  }
}

/** The row from `from` up to `to` that ends the longest wait, if that is longer than `least`; else -1. */
export function longestGapRow(times: Float64Array, from: number, to: number, least: number): number {
  let found = -1
  for (let row = from, longest = least; row < to; row++) {
    const gap = times[row] - times[row - 1]
    if (gap <= longest || times[row - 1] <= 0) continue
    longest = gap
    found = row
  }
  return found
}
