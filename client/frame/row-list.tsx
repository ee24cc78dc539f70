import { createVirtualizer } from '@tanstack/solid-virtual'
import {
  createComputed,
  createEffect,
  createMemo,
  createSignal,
  For,
  type JSX,
  on,
  onCleanup,
  onMount,
  Show,
} from 'solid-js'
import { createStore } from 'solid-js/store'
import { errorMessage } from '../../src/error-message.ts'
import { type View, viewRoute } from '../../src/frame/protocol.ts'
import { call } from '../harness/api.ts'
import { Button, Notice } from '../ui/controls.tsx'
import { createLatest } from './latest.ts'
import { RowView } from './row.tsx'
import type { Spot } from './search.tsx'
import { t } from './strings.ts'
import type { Shown, Viewer } from './viewer.ts'

const ESTIMATED_HEIGHT = 64
/** Rows fetched above the first one on screen, so that scrolling back needs no new page at once. */
const MARGIN_ROWS = 16
const EDGE = 12

const has = (page: View, row: number) => row >= page.from && row < page.from + page.rows.length

/** The rows of one tab. Only those on screen are in the page, and only those near it are fetched. */
export function RowList(props: {
  shown: Shown
  viewer: Viewer
  search: string
  spot: Spot | undefined
  onCopy(row: number): void
}): JSX.Element {
  let scroller!: HTMLDivElement
  const rowCount = createMemo(() => props.shown.view.rowCount)
  const virtualizer = createVirtualizer<HTMLDivElement, HTMLDivElement>({
    get count() {
      return rowCount()
    },
    getScrollElement: () => scroller,
    estimateSize: () => ESTIMATED_HEIGHT,
    overscan: 3,
    paddingEnd: EDGE,
  })
  const items = () => virtualizer.getVirtualItems()
  const firstToFetch = () => Math.max(0, (items()[0]?.index ?? 0) - MARGIN_ROWS)

  const [wanted, setWanted] = createSignal<{ shown: Shown; from: number }>()
  const fetched = createLatest(async (signal) => {
    const page = wanted()
    return page && { ...page, view: await call(viewRoute, { ...page.shown.query, from: String(page.from) }, signal) }
  })
  const pageOf = (row: number) => {
    const pages = [props.shown.view, fetched.value()?.shown === props.shown ? fetched.value()!.view : undefined]
    return pages.find((page) => page && has(page, row))
  }
  createEffect(() => {
    const missing = items().filter(({ index }) => index < rowCount() && !pageOf(index))
    const from = firstToFetch()
    const isAsked = wanted()?.shown === props.shown && Math.abs(wanted()!.from - from) < MARGIN_ROWS / 2
    if (missing.length > 0 && !isAsked) setWanted({ shown: props.shown, from })
  })

  const [openAt, setOpenAt] = createStore<Record<number, number | undefined>>({})

  /** Someone who reads at the end wants to stay there: while stepping, and while rows turn out taller than estimated. */
  let followsEnd = false
  function onScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = scroller
    followsEnd = scrollTop > 0 && scrollHeight - scrollTop - clientHeight < 2
    props.viewer.reportPlace({ row: followsEnd ? undefined : firstToFetch() })
  }
  onCleanup(() => props.viewer.reportPlace(undefined))
  createEffect(
    on([rowCount, () => virtualizer.getTotalSize()], () => followsEnd && scroller.scrollTo(0, scroller.scrollHeight)),
  )

  /** A spot is scrolled to once, and not again whenever its row comes back on screen. */
  let pending: Spot | undefined
  createComputed(() => (pending = props.spot))
  createEffect(
    on(
      () => props.spot,
      (spot) => {
        if (!spot || items().some(({ index }) => index === spot.row)) return
        followsEnd = false
        scroller.scrollTo(0, virtualizer.getOffsetForIndex(spot.row, 'start')?.[0] ?? 0)
      },
    ),
  )

  function reveal(target: Range | Element): void {
    if (!pending) return
    pending = undefined
    followsEnd = false
    const [box, view] = [target.getBoundingClientRect(), scroller.getBoundingClientRect()]
    if (target instanceof Element) scroller.scrollBy(0, box.top - view.top)
    else if (box.top < view.top || box.bottom > view.bottom) scroller.scrollBy(0, box.top - view.top - view.height / 3)
  }

  function open(row: number, from: number | undefined): void {
    followsEnd = false
    setOpenAt(row, from)
  }

  function Slot(slot: { index: number; start: number }): JSX.Element {
    let element!: HTMLDivElement
    onMount(() => virtualizer.measureElement(element))
    const row = createMemo(() => {
      const page = pageOf(slot.index)
      return page?.rows[slot.index - page.from]
    })
    return (
      <div ref={element} class="pl-frame-slot" data-index={slot.index} style={{ top: `${slot.start}px` }}>
        <Show when={row()} fallback={<div style={{ height: `${ESTIMATED_HEIGHT}px` }} />}>
          {(loaded) => (
            <RowView
              row={loaded()}
              index={slot.index}
              query={props.shown.query}
              search={props.search}
              spot={props.spot?.row === slot.index ? props.spot : undefined}
              openAt={openAt[slot.index]}
              onOpen={(from) => open(slot.index, from)}
              onReveal={reveal}
              onCopy={() => props.onCopy(slot.index)}
            />
          )}
        </Show>
      </div>
    )
  }

  return (
    <>
      <Show when={fetched.error()}>
        <Notice tone="error" action={<Button onClick={fetched.reload}>{t('retry')}</Button>}>
          {errorMessage(fetched.error())}
        </Notice>
      </Show>
      <div
        ref={scroller}
        class="pl-frame-scroller pl-frame-rows"
        role="region"
        tabindex="0"
        aria-label={t(`tab.${props.shown.query.tab}`)}
        onScroll={onScroll}
      >
        <div style={{ height: `${virtualizer.getTotalSize()}px` }}>
          <For each={items()}>{(item) => <Slot index={item.index} start={item.start} />}</For>
        </div>
      </div>
    </>
  )
}
