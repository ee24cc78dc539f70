// Which request the dialog shows, and how.
import { createEffect, createMemo, createSignal } from 'solid-js'
import type { Layout } from '../../../src/core/request/layouts/proven.ts'
import {
  attemptsRoute,
  type AttemptSummary,
  type PreviewTab,
  type RequestInput,
  type RequestView,
  viewRoute,
} from '../../../src/features/preview/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import type { PreviewTarget } from './open.ts'

/** While a turn runs, the list is asked for again. A held response would take one of the browser's six connections. */
const POLL_MS = 1500

/** A view, with the query that names exactly its request. */
export interface ShownRequest {
  view: RequestView
  query: RequestInput & { tab: PreviewTab }
}

type Position = Omit<PreviewTarget, 'sessionId'> | 'next'

export type Viewer = ReturnType<typeof createViewer>

function queryOf(position: Position): Partial<RequestInput> {
  if (position === 'next') return { next: '1' }
  return { turn: position.turn?.toString(), step: position.step?.toString(), attempt: position.attempt?.toString() }
}

const lastOutcome = ({ attempts }: { attempts: AttemptSummary[] }) => attempts.at(-1)?.outcome

export function createViewer({ sessionId, ...start }: PreviewTarget) {
  const [position, setPosition] = createSignal<Position>(start)
  const [tab, setTab] = createSignal<PreviewTab>('request')
  const [layout, setLayout] = createSignal<Layout>()
  /** Where the list stands, so that one answer brings the rows that will be on screen. No row means its end. */
  let place: { row?: number } | undefined
  let shownTab: PreviewTab | undefined
  /** What the dialog opened on. "The latest" must not move on when a tab is chosen while a turn runs. */
  let opening: Position | undefined

  const shown = createLatest<ShownRequest>(async (signal) => {
    const wanted = position() === start ? (opening ?? start) : position()
    // `completion` is never asked for by name: the requests that have that layout get it by default, and the others refuse it.
    const base = { sessionId, tab: tab(), as: layout() === 'completion' ? undefined : layout() }
    const from = place && base.tab === shownTab ? place.row?.toString() : '0'
    const view = await call(viewRoute, { ...base, ...queryOf(wanted), from }, signal)
    opening ??= view.attempt
    shownTab = base.tab
    return { view, query: { ...base, ...queryOf(wanted === 'next' ? wanted : view.attempt) } }
  })

  const list = createLatest((signal) => call(attemptsRoute, { sessionId }, signal))
  const attempts = () => list.value()?.attempts ?? []
  createEffect(list.value, (answer) => {
    if (!answer?.isRunning) return undefined
    const timer = setTimeout(list.reload, POLL_MS)
    return () => clearTimeout(timer)
  })

  /** In `attempts`. One past its end is the next request. */
  const index = createMemo(() => {
    const wanted = position()
    if (wanted === 'next') return attempts().length
    const found = wanted.attempt === undefined ? shown.value()?.view.attempt : wanted
    return attempts().findIndex(
      ({ turn, step, attempt }) => turn === found?.turn && step === found.step && attempt === found.attempt,
    )
  })

  function goTo(to: number): void {
    if (to >= 0 && to <= attempts().length && to !== index()) setPosition(attempts()[to] ?? 'next')
  }

  // Reloads the shown request when its attempt has ended, and the next request when the history has grown.
  createEffect(list.value, (now, before) => {
    if (!now || !before) return
    if (now.attempts.length === before.attempts.length && lastOutcome(now) === lastOutcome(before)) return
    const listed = now.attempts[index()]
    if (position() === 'next') shown.reload()
    else if (listed && listed.outcome !== shown.value()?.view.attempt.outcome) setPosition({ ...listed })
  })

  return {
    sessionId,
    shown: shown.value,
    error: () => shown.error() ?? list.error(),
    isEmpty: () => list.value()?.attempts.length === 0 && position() !== 'next',
    attempts,
    index,
    goTo,
    tab,
    setTab,
    setLayout,
    retry() {
      shown.reload()
      list.reload()
    },
    reportPlace: (current: typeof place) => void (place = current),
  }
}
