import { LogBuilder } from '../core/log/builder.ts'
import type { LogEvent, LoggedChunk } from '../core/log/events.ts'
import type { SessionLog } from '../core/log/index.ts'
import { LineParser } from '../core/log/lines.ts'
import type { Context } from './context.ts'
import { canObserve, fetchSession, liveSession } from './session-source.ts'
import { inSlices } from './slices.ts'

/** From 0.1.5 on, dsh streams an attempt in these frames, and logs it only when it ends. */
export type StreamFrame =
  | { type: 'start'; turn: number; step: number }
  | { type: 'chunk'; time: number; chunk: LoggedChunk }
  | { type: 'end' }

/** Our copy of one session. It only ever grows, so everyone can hold on to the same `SessionLog`. */
export class SessionMirror {
  readonly followers = new Set<() => void>()
  readonly #ctx: Context
  readonly #id: string
  readonly #framesInFlight: () => readonly StreamFrame[]
  #builder: LogBuilder | undefined
  #refreshing: Promise<SessionLog | undefined> | undefined
  /** Something has happened in the session that the copy lacks. */
  #behind = true
  /** Events heard while a refresh is under way. */
  #queued: LogEvent[] = []

  constructor(ctx: Context, id: string, framesInFlight: () => readonly StreamFrame[]) {
    this.#ctx = ctx
    this.#id = id
    this.#framesInFlight = framesInFlight
  }

  get inUse(): boolean {
    return this.followers.size > 0 || this.#refreshing !== undefined
  }

  get empty(): boolean {
    return this.#builder === undefined
  }

  refresh(): Promise<SessionLog | undefined> {
    if (this.#refreshing) return this.#refreshing
    const live = liveSession(this.#ctx, this.#id)
    const current = live ? live.seq === this.#builder?.log.nextSeq : !canObserve(this.#ctx)
    if (current && !this.#behind) return Promise.resolve(this.#builder?.log)
    return (this.#refreshing = this.#catchUp())
  }

  onEvent(event: LogEvent): void {
    if (this.#refreshing) this.#queued.push(event)
    else if (this.followers.size === 0) this.#behind = true
    else if (this.#behind || event.seq !== this.#builder?.log.nextSeq) this.#recover()
    else this.#change((builder) => builder.add(event))
  }

  onFrame(frame: StreamFrame): void {
    if (this.#refreshing) return
    if (this.followers.size === 0) this.#behind = true
    else if (this.#behind) this.#recover()
    else this.#change((builder) => applyFrame(builder, frame))
  }

  /**
   * Reads the session again after a gap in its events. dsh adds events without announcing them when it resumes a
   * session.
   */
  #recover(): void {
    this.#behind = true
    this.refresh().catch(reportFollowFailure)
  }

  #change(apply: (builder: LogBuilder) => void): void {
    try {
      if (this.#builder) apply(this.#builder)
    } catch (error) {
      return reportFollowFailure(error)
    }
    this.#notify()
  }

  #notify(): void {
    for (const follower of this.followers) {
      try {
        follower()
      } catch (error) {
        reportFollowFailure(error)
      }
    }
  }

  async #catchUp(): Promise<SessionLog | undefined> {
    const seqBefore = this.#builder?.log.nextSeq
    let builder: LogBuilder | undefined
    try {
      do builder = await this.#load()
      while (builder && !this.#drainQueue(builder))
    } finally {
      this.#queued = []
      this.#refreshing = undefined
    }
    if (!builder) return undefined
    const frames = this.#framesInFlight()
    for (const frame of frames) applyFrame(builder, frame)
    if (!liveSession(this.#ctx, this.#id)) builder.markStopped()
    this.#behind = false
    if (frames.length > 0 || builder.log.nextSeq !== seqBefore) this.#notify()
    return builder.log
  }

  async #load(): Promise<LogBuilder | undefined> {
    const source = await fetchSession(this.#ctx, this.#id, this.#builder === undefined)
    if (source === undefined) return undefined
    if (typeof source === 'string') {
      const lines = source.split('\n')
      const parser = new LineParser()
      await inSlices(0, lines.length, (position) => parser.add(lines[position]))
      return (this.#builder = parser.end())
    }
    const { header, events } = source
    const builder = (this.#builder ??= new LogBuilder(header))
    await inSlices(builder.log.nextSeq, events.length, (position) => builder.add(events[position]))
    return builder
  }

  /** Adds the queued events. False if there is a gap before them, so that the session must be loaded again. */
  #drainQueue(builder: LogBuilder): boolean {
    for (const event of this.#queued.splice(0)) {
      if ((event.seq ?? 0) > builder.log.nextSeq) return false
      if (event.seq === builder.log.nextSeq) builder.add(event)
    }
    return true
  }
}

function applyFrame(builder: LogBuilder, frame: StreamFrame): void {
  if (frame.type === 'start') builder.startLive(frame.turn, frame.step)
  else if (frame.type === 'chunk') builder.addLive(frame.chunk, frame.time)
  else builder.closeAttempt()
}

/**
 * Prints an error that must not be thrown: inside dsh's event dispatch, a throw or a rejection would fail the user's
 * turn.
 */
export function reportFollowFailure(error: unknown): void {
  console.error('promptlab: following a session failed:', error)
}
