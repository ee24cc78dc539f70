// Starts, follows, stops and deletes the searches for a cause.
import { errorMessage } from '../../../core/error-message.ts'
import type { NamedOutcome } from '../../../core/trial/outcome.ts'
import { emptyLedger, retraceStudy, studyOf, type StudyRun } from '../../../core/trial/why/study.ts'
import type { FeedSource } from '../../../harness/feed.ts'
import { ifUnreadable } from '../../../harness/files.ts'
import type { Scope } from '../../../harness/scope.ts'
import { rootHolding } from '../../../harness/session-life.ts'
import { RouteError } from '../../../wire/route.ts'
import { ORIGINAL, refuseHost } from '../reruns.ts'
import type { AttemptPlace } from '../routes.ts'
import { hostThatServed, sendableVariant } from '../senders.ts'
import { rerunKey } from '../store.ts'
import { type OpenedAttempt, readAttempt } from '../subject.ts'
import { LiveSearch, type PreparedSearch } from './live-search.ts'
import type { SearchOrder, SearchView } from './routes.ts'
import { openSearchStore, piecesDigest, searchKey, type SearchStore, type StoredSearch } from './store.ts'
import { endedView } from './view.ts'

type SearchAddress = AttemptPlace & { outcome: NamedOutcome }

const OUTDATED = 'The request of an earlier search is now rebuilt differently, so that search is not shown.'

/** The host that the attempt's model is at now, and a sender of edited requests that goes to no other. */
export async function routeOfSearch(
  scope: Scope,
  opened: OpenedAttempt,
): Promise<{ host: string; send: StudyRun['send'] }> {
  const { host, send } = await sendableVariant(scope, opened, ORIGINAL).catch((error) => {
    throw new RouteError(400, 'cannot-send', errorMessage(error))
  })
  return { host, send: (edited, options) => send(options, edited) }
}

/** Undefined if the stored numbers no longer refer to this request's pieces. */
async function storedView({ request, rebuilt }: OpenedAttempt, record: StoredSearch): Promise<SearchView | undefined> {
  const study = studyOf(request, record.outcome)
  if (piecesDigest(study) !== record.pieces) return undefined
  return endedView(study, rebuilt.attempt, record, await retraceStudy(study, record.ledger, record.halted))
}

export class Searches {
  readonly #scope: Scope
  readonly #store: SearchStore
  /** By attempt, from the moment of the press. An attempt has one search at a time, so a second press costs nothing. */
  readonly #live = new Map<string, { key: string; started: Promise<LiveSearch> }>()
  #isUnmounted = false

  constructor(scope: Scope) {
    this.#scope = scope
    this.#store = openSearchStore(scope)
    scope.ctx.effect(() => () => {
      this.#isUnmounted = true
      for (const { started } of this.#live.values()) started.then((live) => live.stop()).catch(() => {})
    })
  }

  async start(order: SearchOrder): Promise<SearchView> {
    const attemptKey = rerunKey(order)
    if (this.#live.has(attemptKey)) throw new RouteError(409, 'busy', 'A search of this attempt is running already.')
    const started = this.#prepare(order).then((search) => new LiveSearch(search))
    this.#live.set(attemptKey, { key: searchKey(order, order.outcome), started })
    const release = () => this.#live.delete(attemptKey)
    started.then(({ ended }) => ended).then(release, release)
    return (await started).view()!
  }

  async list(place: AttemptPlace): Promise<{ searches: SearchView[]; problems: string[] }> {
    const [searches, problems]: [SearchView[], string[]] = [[], []]
    const [opened, live] = await Promise.all([readAttempt(this.#scope, place), this.#running(place)])
    const liveKey = this.#live.get(rerunKey(place))?.key
    for (const key of (await this.#store.keys()).filter((each) => each.startsWith(rerunKey(place)))) {
      const record = await this.#store.read(key).catch(ifUnreadable((problem) => problems.push(problem)))
      const view = record && ((key === liveKey && live?.view()) || (await storedView(opened, record)))
      if (view) searches.push(view)
      else if (record) problems.push(OUTDATED)
    }
    return { searches: searches.toSorted((a, b) => b.startedAt - a.startedAt), problems }
  }

  async get(address: SearchAddress): Promise<SearchView | undefined> {
    const record = await this.#store.read(searchKey(address, address.outcome))
    return record && storedView(await readAttempt(this.#scope, address), record)
  }

  async follow(place: AttemptPlace, wake: () => void): Promise<FeedSource<{ search?: SearchView }>> {
    const live = await this.#running(place)
    let sentRevision = -1
    function next(): { search?: SearchView } | undefined {
      if (sentRevision === (live?.revision ?? 0)) return undefined
      sentRevision = live?.revision ?? 0
      return { search: live?.view() }
    }
    live?.listeners.add(wake)
    return { next, close: () => live?.listeners.delete(wake) }
  }

  async stop(place: AttemptPlace): Promise<void> {
    await (await this.#running(place))?.stop()
  }

  async remove(address: SearchAddress): Promise<void> {
    const key = searchKey(address, address.outcome)
    if (this.#live.get(rerunKey(address))?.key === key) await this.stop(address)
    await this.#store.remove(key)
  }

  async #running(place: AttemptPlace): Promise<LiveSearch | undefined> {
    return this.#live.get(rerunKey(place))?.started.catch(() => undefined)
  }

  /** The record is stored before the first call, so that a disk which refuses it costs no tokens. */
  async #prepare(order: SearchOrder): Promise<PreparedSearch> {
    const { outcome, maxCalls } = order
    const [scope, key] = [this.#scope, searchKey(order, outcome)]
    const opened = await readAttempt(scope, order)
    const { host, send } = await routeOfSearch(scope, opened)
    if (![await hostThatServed(scope, opened), ...order.acceptedHosts].includes(host)) refuseHost(host)

    const study = studyOf(opened.request, outcome)
    const pieces = piecesDigest(study)
    const stored = await this.#store.read(key)
    const earlier =
      stored?.pieces === pieces && stored.ledger.observations.some(({ result }) => result !== 'failed')
        ? stored
        : undefined
    if (earlier && earlier.host !== host) {
      const message = `This search went to ${earlier.host}, and the model is now at ${host}. Delete it to search there.`
      throw new RouteError(409, 'host-changed', message)
    }
    const about = {
      startedAt: Date.now(),
      seenIn: await rootHolding(scope.ctx, order.sessionId),
      outcome,
      host,
      pieces,
    }
    const record: StoredSearch = { format: 1, ...about, ledger: earlier?.ledger ?? emptyLedger(), halted: 'stopped' }
    await this.#store.update(key, () => record)
    if (this.#isUnmounted) throw new RouteError(503, 'unmounted', 'The config changed, so nothing was sent. Try again.')
    // A file that another process has deleted is not written again.
    const store = () => this.#store.update(key, (current) => current && record)
    return { study, attempt: opened.rebuilt.attempt, record, send, maxCalls, store }
  }
}
