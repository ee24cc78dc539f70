// The reruns of one attempt: their list, the one that is shown, and all that can be done to them.
import { type Accessor, createSignal, onSettled } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import type { NamedOutcome } from '../../../src/core/trial/outcome.ts'
import type { AttemptPlace, Rerun, RerunLine, RerunOrder, RerunSummary } from '../../../src/features/rerun/routes.ts'
import { call, fetchRoute, follow } from '../../api/transport.ts'
import { download } from '../../ui/download.ts'
import { mountWhile } from '../../ui/mount-while.ts'
import { t } from './strings.ts'
import * as routes from '../../../src/features/rerun/routes.ts'

export interface RerunResults {
  /** Undefined until it has been read. */
  list: Accessor<RerunSummary[] | undefined>
  shown: Accessor<Rerun | undefined>
  arriving: Accessor<RerunLine['arriving']>
  /** What has gone wrong and has not been mended since. */
  problems: Accessor<string[]>
  /** Reads the list again, and shows that rerun, or else the running or the newest one. */
  show(id?: string): void
  start(order: Omit<RerunOrder, keyof AttemptPlace>): void
  more(calls: number): void
  stop(): void
  remove(): void
  keepOutcome(outcome: NamedOutcome): void
  saveCheck(variant: number, outcome: NamedOutcome, matched: number): void
}

/** `onOpen` hears of each stored rerun that takes the place of the one shown. */
export function createResults(place: AttemptPlace, onOpen: (rerun: Rerun) => void): RerunResults {
  const [listing, setListing] = createSignal<{ reruns: RerunSummary[]; problems: string[] }>()
  const [shown, setShown] = createSignal<Rerun>()
  const [arriving, setArriving] = createSignal<RerunLine['arriving']>([])
  const [failure, setFailure] = createSignal<string>()
  const [feedProblem, setFeedProblem] = createSignal<string>()
  const address = () => ({ ...place, id: shown()!.id })
  const fail = (error: unknown) => void setFailure(errorMessage(error))
  const readList = async () => setListing(await call(routes.rerunListRoute, place))

  /** Actions run in the order in which they were asked for, so that a late answer cannot replace a newer one. */
  let queue: Promise<unknown> = Promise.resolve()
  function enqueue(action: () => Promise<unknown>): void {
    queue = queue.then(action).then(() => setFailure(undefined), fail)
  }

  let isSpending = false
  /** A second press while the first is on its way spends nothing. */
  function spend(begin: () => Promise<Rerun>): void {
    if (isSpending) return
    isSpending = true
    enqueue(async () => {
      setShown(await begin().finally(() => (isSpending = false)))
      await readList()
    })
  }

  async function show(wanted?: string): Promise<void> {
    const { reruns } = await readList()
    const chosen = reruns.find(({ id }) => id === wanted) ?? reruns.find(({ isRunning }) => isRunning) ?? reruns.at(0)
    const rerun = chosen && (await call(routes.rerunRoute, { ...place, id: chosen.id }))
    setShown(rerun)
    if (rerun) onOpen(rerun)
  }

  function onLine(id: string, { from, samples, arriving, unsaved, ...state }: RerunLine): void {
    const withLine = (rerun: Rerun) => ({
      ...rerun,
      halt: undefined,
      ...state,
      samples: samples.length > 0 ? [...rerun.samples.slice(0, from), ...samples] : rerun.samples,
    })
    setShown((rerun) => (rerun?.id === id ? withLine(rerun) : rerun))
    setArriving(arriving)
    setFeedProblem(unsaved && t('unsaved', { reason: unsaved }))
    if (!state.isRunning) readList().catch(fail)
  }

  mountWhile(
    () => shown()?.isRunning && shown()!.id,
    (id) =>
      follow(routes.rerunFeedRoute, {
        cursor: () => ({ ...place, id, from: shown()?.samples.length ?? 0 }),
        onLine: (line) => onLine(id, line),
        onError: (error) => setFeedProblem(error === undefined ? undefined : errorMessage(error)),
      }),
  )
  onSettled(() => enqueue(() => show()))

  async function saveCheck(
    input: Parameters<typeof fetchRoute<typeof routes.rerunCheckRoute.input>>[1],
  ): Promise<void> {
    const text = await (await fetchRoute(routes.rerunCheckRoute, input)).text()
    download(`turn-${place.turn}-step-${place.step}.check.json`, 'application/json', text)
  }

  /** Runs `action` on the rerun that is shown at the press. */
  function onShown(action: (rerun: ReturnType<typeof address>) => Promise<unknown>): void {
    const rerun = shown() && address()
    if (rerun) enqueue(() => action(rerun))
  }

  return {
    list: () => listing()?.reruns,
    shown,
    arriving: () => (shown()?.isRunning ? arriving() : []),
    problems: () =>
      [...new Set([failure(), feedProblem(), ...(listing()?.problems ?? [])])].filter((each) => each !== undefined),
    show: (id) => enqueue(() => show(id)),
    start: (order) => spend(() => call(routes.rerunStartRoute, { ...place, ...order })),
    more: (calls) => spend(() => call(routes.rerunMoreRoute, { ...address(), calls })),
    stop: () => onShown((rerun) => call(routes.rerunStopRoute, rerun)),
    remove: () => onShown((rerun) => call(routes.rerunDeleteRoute, rerun).then(() => show())),
    keepOutcome: (outcome) => onShown((rerun) => call(routes.rerunOutcomeRoute, { ...rerun, outcome })),
    saveCheck: (variant, outcome, matched) => onShown((rerun) => saveCheck({ ...rerun, variant, outcome, matched })),
  }
}
