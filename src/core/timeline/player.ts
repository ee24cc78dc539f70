import { Pace } from './pace.ts'
import { beatsAt, type Tape } from './tape.ts'

export const SPEEDS = [0.5, 1, 1.5, 2, 4, 8]
export const MAX_PAUSES = [200, 500, 1000, 2000, 5000, 10_000, Infinity]
export const DEFAULT_MAX_PAUSE = 2000

/** `ended` and `live` both stand at the last beat and stay there as the tape grows; `live` expects more. */
export type PlayerState = 'paused' | 'playing' | 'ended' | 'live'

/** A position on a tape. It has no timer of its own: whoever draws it calls `advance`. */
export class Player {
  readonly tape: Tape
  state: PlayerState = 'paused'
  pace: Pace
  /** Play time, in milliseconds. */
  time = 0
  /** How many beats are shown. Stepping can put it among beats that share one time. */
  shown = 0
  /** Whether the tape is fed by a session that may go on. */
  readonly #followed: boolean

  constructor(tape: Tape, { followed = false, maxPause = DEFAULT_MAX_PAUSE } = {}) {
    this.tape = tape
    this.#followed = followed
    this.pace = new Pace(tape, maxPause)
    this.seek(0)
  }

  get moving(): boolean {
    return this.state === 'playing' || this.state === 'live'
  }

  get atEnd(): boolean {
    return this.shown >= this.tape.beats.length
  }

  get canGoLive(): boolean {
    return this.#followed && this.tape.info.open
  }

  play(): void {
    if (this.atEnd && !this.canGoLive) this.seek(0)
    this.state = 'playing'
  }

  pause(): void {
    this.state = 'paused'
  }

  restart(): void {
    this.pause()
    this.seek(0)
  }

  /** Plays on by `playMs`: the time that has passed, multiplied by the speed. */
  advance(playMs: number): void {
    if (this.state !== 'playing') return
    this.seek(this.time + playMs)
    if (this.atEnd) this.toEnd()
  }

  seek(time: number): void {
    this.time = Math.max(0, Math.min(time, this.pace.duration))
    this.shown = beatsAt(this.tape, this.pace.toReal(this.time))
    this.state = this.moving ? 'playing' : 'paused'
  }

  /** Like `seek`, to the moment at which `beat` is the last one shown. */
  goToBeat(beat: number): void {
    this.state = this.moving ? 'playing' : 'paused'
    this.shown = Math.min(Math.max(beat + 1, 1), this.tape.beats.length)
    this.time = this.pace.timeOf(this.shown - 1)
  }

  showBeat(beat: number): void {
    this.pause()
    this.goToBeat(beat)
  }

  step(beats: number): void {
    this.showBeat(this.shown - 1 + beats)
  }

  toEnd(): void {
    this.showBeat(this.tape.beats.length - 1)
    this.state = this.canGoLive ? 'live' : 'ended'
  }

  setMaxPause(maxPause: number): void {
    const real = this.pace.toReal(this.time)
    this.pace = new Pace(this.tape, maxPause)
    this.time = this.pace.toPlay(real)
  }

  /** Call it after the tape has changed. */
  grew(): void {
    if (this.state === 'ended' || this.state === 'live') this.toEnd()
    else if (this.shown === 0) this.seek(0)
  }
}
