// Starts, follows, stops and deletes reruns.
import { customAlphabet } from 'nanoid'
import { errorMessage } from '../../core/error-message.ts'
import { MAX_CALLS } from '../../core/trial/limits.ts'
import type { NamedOutcome } from '../../core/trial/outcome.ts'
import type { FeedSource } from '../../harness/feed.ts'
import { ifUnreadable } from '../../harness/files.ts'
import type { Scope } from '../../harness/scope.ts'
import { rootHolding } from '../../harness/session-life.ts'
import { RouteError } from '../../wire/route.ts'
import { LiveRerun } from './live-rerun.ts'
import type { AttemptPlace, Rerun, RerunLine, RerunOrder, RerunSummary, Variant } from './routes.ts'
import { hostThatServed, type Sendable, sendableVariant } from './senders.ts'
import { openRerunStore, rerunKey, type RerunStore, type StoredRerun } from './store.ts'
import { type OpenedAttempt, readAttempt } from './subject.ts'

type RerunAddress = AttemptPlace & { id: string }

export const ORIGINAL: Omit<Variant, 'name'> = { edits: [], settings: {} }

/** In lower case, since an id is part of a file's name. */
const newId = customAlphabet('0123456789abcdefghijklmnopqrstuvwxyz', 12)

function refuseOverCap(calls: number, sent: number): void {
  if (calls + sent <= MAX_CALLS) return
  throw new RouteError(400, 'over-cap', `That is ${calls + sent} calls, and a rerun makes at most ${MAX_CALLS}.`)
}

function refuseHost(host: string): never {
  throw new RouteError(409, 'host-not-accepted', `${host} did not serve this request, and was not accepted for it.`)
}

export class Reruns {
  readonly #scope: Scope
  readonly #store: RerunStore
  readonly #live = new Map<string, LiveRerun>()
  /** The attempts of which a rerun is starting or running. Each has one at a time, so a second press costs nothing. */
  readonly #busy = new Set<string>()
  #isUnmounted = false

  constructor(scope: Scope) {
    this.#scope = scope
    this.#store = openRerunStore(scope)
    scope.ctx.effect(() => () => {
      this.#isUnmounted = true
      for (const live of this.#live.values()) void live.stop()
    })
  }

  start(order: RerunOrder): Promise<Rerun> {
    const variants = [ORIGINAL, ...order.variants]
    refuseOverCap(variants.length * order.calls, 0)
    return this.#run(order, async (opened) => {
      const sendables = await this.#prepare(opened, variants)
      const allowed = [await hostThatServed(this.#scope, opened), ...order.acceptedHosts]
      for (const { host } of sendables) if (!allowed.includes(host)) refuseHost(host)
      const seenIn = await rootHolding(this.#scope.ctx, order.sessionId)
      const withHosts = variants.map((variant, at) => ({ ...variant, host: sendables[at].host }))
      const about = { id: newId(), createdAt: Date.now(), seenIn, outcome: order.outcome }
      return [{ format: 1, ...about, variants: withHosts, samples: [], planned: 0, sent: 0 }, sendables]
    })
  }

  /** The further calls go to the hosts that the first ones went to, or nowhere. */
  more(order: RerunAddress & { calls: number }): Promise<Rerun> {
    return this.#run(order, async (opened) => {
      const record = await this.#read(order)
      refuseOverCap(record.variants.length * order.calls, record.sent)
      const sendables = await this.#prepare(opened, record.variants)
      for (const [at, { host }] of sendables.entries()) if (host !== record.variants[at].host) refuseHost(host)
      return [record, sendables]
    })
  }

  async get(address: RerunAddress): Promise<Rerun> {
    const live = this.#live.get(rerunKey(address))
    const { format: _format, seenIn: _seenIn, ...record } = live?.record ?? (await this.#read(address))
    return { ...record, isRunning: live?.isRunning ?? false }
  }

  async list(place: AttemptPlace): Promise<{ reruns: RerunSummary[]; problems: string[] }> {
    const [reruns, problems]: [RerunSummary[], string[]] = [[], []]
    for (const key of (await this.#store.keys()).filter((each) => each.startsWith(rerunKey(place)))) {
      const record = await this.#store.read(key).catch(ifUnreadable((problem) => problems.push(problem)))
      if (!record) continue
      const { id, createdAt, samples } = record
      reruns.push({ id, createdAt, calls: samples.length, isRunning: this.#live.has(key) })
    }
    return { reruns: reruns.toSorted((a, b) => b.createdAt - a.createdAt), problems }
  }

  /** A rerun that is over gives one line. */
  async follow(cursor: RerunAddress & { from: number }, wake: () => void): Promise<FeedSource<RerunLine>> {
    let { from } = cursor
    const live = this.#live.get(rerunKey(cursor))
    if (!live) {
      const { planned, sent, halt, samples } = await this.#read(cursor)
      const lines = [{ isRunning: false, planned, sent, halt, from, samples: samples.slice(from), arriving: [] }]
      return { next: () => lines.pop(), close() {} }
    }
    let sentRevision = -1
    function next(): RerunLine | undefined {
      if (!live || sentRevision === live.revision) return undefined
      const line = live.line(from)
      sentRevision = live.revision
      from += line.samples.length
      return line
    }
    live.listeners.add(wake)
    return { next, close: () => live.listeners.delete(wake) }
  }

  async stop(address: RerunAddress): Promise<void> {
    await this.#live.get(rerunKey(address))?.stop()
  }

  async remove(address: RerunAddress): Promise<void> {
    await this.stop(address)
    await this.#store.remove(rerunKey(address))
  }

  setOutcome(address: RerunAddress, outcome: NamedOutcome): Promise<void> {
    const live = this.#live.get(rerunKey(address))
    if (live) live.record.outcome = outcome
    return this.#store.update(rerunKey(address), (stored) => stored && { ...stored, outcome })
  }

  async #read(address: RerunAddress): Promise<StoredRerun> {
    const record = await this.#store.read(rerunKey(address))
    if (!record) throw new RouteError(404, 'unknown-rerun', 'This rerun has been deleted.')
    return record
  }

  #prepare(opened: OpenedAttempt, variants: Omit<Variant, 'name'>[]): Promise<Sendable[]> {
    return Promise.all(variants.map((variant) => sendableVariant(this.#scope, opened, variant))).catch((error) => {
      throw new RouteError(400, 'cannot-send', errorMessage(error))
    })
  }

  /** The record is stored before the first call, so that a disk which refuses it costs no tokens. */
  async #run(
    { sessionId, turn, step, attempt, calls }: AttemptPlace & { calls: number },
    prepare: (opened: OpenedAttempt) => Promise<[StoredRerun, Sendable[]]>,
  ): Promise<Rerun> {
    const place = { sessionId, turn, step, attempt }
    const release = () => this.#busy.delete(rerunKey(place))
    if (this.#busy.has(rerunKey(place))) throw new RouteError(409, 'busy', 'This attempt is being rerun already.')
    this.#busy.add(rerunKey(place))
    try {
      const [earlier, sendables] = await prepare(await readAttempt(this.#scope, place))
      const record = { ...earlier, planned: earlier.samples.length + calls * sendables.length, halt: undefined }
      const key = rerunKey({ ...place, id: record.id })
      await this.#store.update(key, () => record)
      if (this.#isUnmounted)
        throw new RouteError(503, 'unmounted', 'The config changed, so nothing was sent. Try again.')
      // A file that another process has deleted is not written again.
      const live = new LiveRerun(record, sendables, calls, () => this.#store.update(key, (stored) => stored && record))
      this.#live.set(key, live)
      void live.ended.then(() => this.#live.delete(key)).then(release)
      return await this.get({ ...place, id: record.id })
    } catch (error) {
      release()
      throw error
    }
  }
}
