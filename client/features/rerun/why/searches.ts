// The searches of one attempt, and all that can be done to them.
import { type Accessor, createSignal, onSettled } from 'solid-js'
import { errorMessage } from '../../../../src/core/error-message.ts'
import type { NamedOutcome } from '../../../../src/core/trial/outcome.ts'
import type { AttemptPlace } from '../../../../src/features/rerun/routes.ts'
import type { SearchOrder, SearchView } from '../../../../src/features/rerun/why/routes.ts'
import { call, fetchRoute, follow } from '../../../api/transport.ts'
import { download } from '../../../ui/download.ts'
import { mountWhile } from '../../../ui/mount-while.ts'
import { t as rerunWords } from '../strings.ts'
import * as routes from '../../../../src/features/rerun/why/routes.ts'

export interface AttemptSearches {
  /** Undefined until they have been read. */
  all: Accessor<SearchView[] | undefined>
  running: Accessor<SearchView | undefined>
  /** What has gone wrong and has not been mended since. */
  problems: Accessor<string[]>
  refresh(): void
  start(order: Omit<SearchOrder, keyof AttemptPlace>): void
  stop(): void
  remove(outcome: NamedOutcome): void
  saveCheck(outcome: NamedOutcome, cause: number): void
}

const spelling = (outcome: NamedOutcome): string => JSON.stringify(Object.entries(outcome).toSorted())
export const isSameOutcome = (a: NamedOutcome, b: NamedOutcome): boolean => spelling(a) === spelling(b)

/** `onOpen` hears of the search to show: the latest one at first, and later one that another page has started. */
export function createSearches(place: AttemptPlace, onOpen: (search: SearchView) => void): AttemptSearches {
  const [all, setAll] = createSignal<SearchView[]>()
  const [unreadable, setUnreadable] = createSignal<string[]>([])
  const [failure, setFailure] = createSignal<string>()
  const [feedProblem, setFeedProblem] = createSignal<string>()
  const running = () => all()?.find((search) => search.running)
  const put = (search: SearchView) =>
    setAll((others = []) => [search, ...others.filter(({ outcome }) => !isSameOutcome(outcome, search.outcome))])

  /** Actions run in the order in which they were asked for, so that a late answer cannot replace a newer one. */
  let queue: Promise<unknown> = Promise.resolve()
  function enqueue(action: () => Promise<unknown>): void {
    queue = queue.then(action).then(
      () => setFailure(undefined),
      (error) => setFailure(errorMessage(error)),
    )
  }

  async function readList(): Promise<void> {
    const { searches, problems } = await call(routes.whyListRoute, place)
    const toOpen = searches.find((search) => search.running) ?? (all() ? undefined : searches.at(0))
    setAll(searches)
    setUnreadable(problems)
    setFeedProblem(undefined)
    if (toOpen) onOpen(toOpen)
  }

  let isStarting = false
  function start(order: Omit<SearchOrder, keyof AttemptPlace>): void {
    if (isStarting) return
    isStarting = true
    enqueue(async () =>
      put(await call(routes.whyStartRoute, { ...place, ...order }).finally(() => (isStarting = false))),
    )
  }

  async function saveCheck(outcome: NamedOutcome, cause: number): Promise<void> {
    const text = await (await fetchRoute(routes.whyCheckRoute, { ...place, outcome, cause })).text()
    download(`turn-${place.turn}-step-${place.step}.check.json`, 'application/json', text)
  }

  mountWhile(
    () => running() !== undefined,
    () =>
      follow(routes.whyFeedRoute, {
        cursor: () => place,
        onLine: ({ search }) => void (search ? put(search) : enqueue(readList)),
        onError: (error) => setFeedProblem(error === undefined ? undefined : errorMessage(error)),
      }),
  )
  onSettled(() => enqueue(readList))

  const unsaved = () =>
    (all() ?? []).flatMap(({ unsaved: reason }) => (reason ? rerunWords('unsaved', { reason }) : []))
  return {
    all,
    running,
    problems: () =>
      [...new Set([failure(), feedProblem(), ...unsaved(), ...unreadable()])].filter((each) => each !== undefined),
    refresh: () => enqueue(readList),
    start,
    stop: () => enqueue(() => call(routes.whyStopRoute, place)),
    remove: (outcome) => enqueue(() => call(routes.whyDeleteRoute, { ...place, outcome }).then(readList)),
    saveCheck: (outcome, cause) => enqueue(() => saveCheck(outcome, cause)),
  }
}
