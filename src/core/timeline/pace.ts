import { countWhile, type Tape } from './tape.ts'

/** The first beat from `from` on that comes more than `maxPause` after the one before, or else `limit`. */
function nextPause(times: Float64Array, from: number, limit: number, maxPause: number): number {
  let beat = from
  while (beat < limit && times[beat] - times[beat - 1] <= maxPause) beat++
  return beat
}

/**
 * Maps between a tape's real time and play time, in which no pause is longer than `maxPause`.
 * It keeps only the pauses that it shortens, and follows the tape as that grows.
 */
export class Pace {
  readonly maxPause: number
  readonly #tape: Tape
  /** For each shortened pause: its real start and end, and the time saved up to its end. */
  readonly #pauses: { from: number; to: number; saved: number }[] = []
  #beatsRead = 1

  constructor(tape: Tape, maxPause: number) {
    this.#tape = tape
    this.maxPause = maxPause
  }

  get realDuration(): number {
    const { times, length } = this.#tape.beats
    return length > 0 ? times[length - 1] : 0
  }

  /** How much silence is left out. */
  get saved(): number {
    this.#catchUp()
    return this.#pauses.at(-1)?.saved ?? 0
  }

  get duration(): number {
    return this.realDuration - this.saved
  }

  toPlay(real: number): number {
    this.#catchUp()
    const pauses = this.#pauses
    const pause = pauses[countWhile(pauses.length, (at) => pauses[at].from < real) - 1]
    if (!pause) return real
    if (real >= pause.to) return real - pause.saved
    return pause.to - pause.saved - ((pause.to - real) / (pause.to - pause.from)) * this.maxPause
  }

  toReal(play: number): number {
    this.#catchUp()
    const pauses = this.#pauses
    const pause = pauses[countWhile(pauses.length, (at) => pauses[at].to - pauses[at].saved - this.maxPause < play) - 1]
    if (!pause) return play
    const left = pause.to - pause.saved - play
    return left <= 0 ? play + pause.saved : pause.to - (left / this.maxPause) * (pause.to - pause.from)
  }

  /** The play time at which a beat appears. */
  timeOf(beat: number): number {
    return beat < 0 ? 0 : this.toPlay(this.#tape.beats.times[beat])
  }

  #catchUp(): void {
    const { times, length } = this.#tape.beats
    if (this.#beatsRead >= length) return
    let saved = this.#pauses.at(-1)?.saved ?? 0
    for (let beat = this.#beatsRead; (beat = nextPause(times, beat, length, this.maxPause)) < length; beat++) {
      saved += times[beat] - times[beat - 1] - this.maxPause
      this.#pauses.push({ from: times[beat - 1], to: times[beat], saved })
    }
    this.#beatsRead = length
  }
}
