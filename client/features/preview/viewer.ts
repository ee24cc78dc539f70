// Which request the dialog shows, and how.
import { createEffect, createMemo, createSignal } from 'solid-js'
import type { Layout } from '../../../src/core/request/layouts/proven.ts'
import { attemptsRoute } from '../../../src/features/preview/entry-routes.ts'
import {
  type Hit,
  type ListName,
  type PreviewTab,
  type RequestInput,
  type RequestView,
  viewRoute,
} from '../../../src/features/preview/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import type { PreviewTarget } from './open.ts'
import { createPolled } from './polled.ts'

/** A view, with the query that names exactly its request. */
export interface ShownRequest {
  view: RequestView
  query: RequestInput & { tab: ListName }
  /** What was asked for. */
  position: Position
}

/** A place in a request or its answer to bring into view, and the text to mark there. */
export type Sought = Pick<Hit, 'list' | 'row' | 'offset'> & { text: string }

type Position = Pick<PreviewTarget, 'turn' | 'step' | 'attempt'> | 'next'

export type Viewer = ReturnType<typeof createViewer>

function queryOf(position: Position): Partial<RequestInput> {
  if (position === 'next') return { next: '1' }
  return { turn: position.turn?.toString(), step: position.step?.toString(), attempt: position.attempt?.toString() }
}

export function createViewer({ sessionId, tab: firstTab = 'request', row, ...start }: PreviewTarget) {
  const [position, setPosition] = createSignal<Position>(start)
  const [tab, setTab] = createSignal<PreviewTab>(firstTab)
  const [sought, setSought] = createSignal<Sought | undefined>(
    row === undefined ? undefined : { list: 'request', row, offset: -1, text: '' },
  )
  const [layout, setLayout] = createSignal<Layout>()
  /** Where the list stands, so that one answer brings the rows that will be on screen. No row means its end. */
  let place: { row?: number } | undefined
  let shownTab: PreviewTab | undefined
  /** What the dialog opened on. "The latest" must not move on when a tab is chosen while a turn runs. */
  let opening: Position | undefined

  const shown = createLatest<ShownRequest>(async (signal) => {
    const asked = position()
    const wanted = asked === start ? (opening ?? start) : asked
    // `completion` is never asked for by name: the requests that have that layout get it by default, and the others refuse it.
    const base = { sessionId, tab: tab(), as: layout() === 'completion' ? undefined : layout() }
    const from = place && base.tab === shownTab ? place.row?.toString() : '0'
    const view = await call(viewRoute, { ...base, ...queryOf(wanted), from }, signal)
    opening ??= view.attempt
    shownTab = base.tab
    return { view, position: asked, query: { ...base, ...queryOf(wanted === 'next' ? wanted : view.attempt) } }
  })

  const list = createPolled((signal) => call(attemptsRoute, { sessionId }, signal))
  const attempts = () => list.value()?.attempts ?? []
  /** Changes whenever the session has a new attempt, outcome or tool result. */
  const progress = createMemo(() => {
    const last = attempts().at(-1)
    return last && `${attempts().length} ${last.outcome} ${last.results}`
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

  function goTo(to: number, place?: Sought): void {
    if (to < 0 || to > attempts().length) return
    if (to !== index()) setPosition(attempts()[to] ?? 'next')
    setSought(place)
    if (place) setTab('request')
  }

  /** What is sought, once the request that holds it has arrived. */
  const arrived = createMemo(() => {
    const isThere = shown.value()?.position === position() && shown.value()?.query.tab === 'request'
    return isThere ? sought() : undefined
  })

  // Reloads the shown request when its attempt has ended or got a result, and the next request when the history has grown.
  createEffect(progress, (_, before) => {
    if (!before) return
    const [listed, known] = [attempts()[index()], shown.value()?.view.attempt]
    if (position() === 'next') shown.reload()
    else if (listed && (listed.outcome !== known?.outcome || listed.results !== known.results))
      setPosition({ ...listed })
  })

  return {
    sessionId,
    shown: shown.value,
    error: () => shown.error() ?? list.error(),
    isEmpty: () => list.value()?.attempts.length === 0 && position() !== 'next',
    attempts,
    promptOf: (turn: number): string | undefined => list.value()?.prompts[turn],
    progress,
    index,
    goTo,
    sought,
    arrived,
    stopSeeking: () => void setSought(undefined),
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
