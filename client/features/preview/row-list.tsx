import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, onCleanup, onSettled, Show, untrack } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { type RequestView, viewRoute } from '../../../src/features/preview/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { Button, Notice } from '../../ui/controls.tsx'
import { createVirtualList } from '../../ui/virtual-list.ts'
import { RowView } from './row.tsx'
import { createScrolling } from './scrolling.ts'
import type { Spot } from './search.tsx'
import { t } from './strings.ts'
import type { ShownRequest, Viewer } from './viewer.ts'

const ESTIMATED_HEIGHT = 64
/** Rows fetched above the first one on screen, so that scrolling back needs no new page at once. */
const MARGIN_ROWS = 16
const EDGE = 12

const has = (page: RequestView, row: number) => row >= page.from && row < page.from + page.rows.length

/** The rows of one tab. Only those on screen are in the page, and only those near it are fetched. */
export function RowList(props: {
  shown: ShownRequest
  search: string
  spot: Spot | undefined
  /** `spot` came with these rows, so a change of rows must not stop the scroll to it. */
  isSeeking: boolean
  onPlace?: Viewer['reportPlace']
  onCopy(row: number): void
}): JSX.Element {
  let scroller!: HTMLDivElement
  const rowCount = createMemo(() => props.shown.view.rowCount)
  const list = createVirtualList(() => ({
    count: rowCount(),
    getScrollElement: () => scroller,
    estimateSize: () => ESTIMATED_HEIGHT,
    overscan: 3,
    paddingEnd: EDGE,
  }))
  const { items } = list
  const firstToFetch = () => Math.max(0, (items()[0]?.index ?? 0) - MARGIN_ROWS)

  const [wanted, setWanted] = createSignal<{ shown: ShownRequest; from: number }>()
  const fetched = createLatest(async (signal) => {
    const page = wanted()
    return page && { ...page, view: await call(viewRoute, { ...page.shown.query, from: String(page.from) }, signal) }
  })
  const pageOf = (row: number) => {
    const pages = [props.shown.view, fetched.value()?.shown === props.shown ? fetched.value()!.view : undefined]
    return pages.find((page) => page && has(page, row))
  }
  function pageToFetch(): ReturnType<typeof wanted> {
    const isMissing = items().some(({ index }) => index < rowCount() && !pageOf(index))
    const from = firstToFetch()
    const isAsked = wanted()?.shown === props.shown && Math.abs(wanted()!.from - from) < MARGIN_ROWS / 2
    return isMissing && !isAsked ? { shown: props.shown, from } : undefined
  }
  createEffect(pageToFetch, (page) => void (page && setWanted(page)))

  /** For each row that the user has opened, where its excerpt starts. */
  const [openAt, setOpenAt] = createSignal<Record<number, number | undefined>>({})
  const scrolling = createScrolling(
    list,
    () => scroller,
    () => props.spot,
  )
  const onScroll = () => props.onPlace?.({ row: scrolling.isAtEnd() ? undefined : firstToFetch() })
  onCleanup(() => props.onPlace?.(undefined))

  // Someone who reads at the end stays there while stepping. The first function runs before the new rows are drawn.
  createEffect(
    () => (props.isSeeking ? undefined : props.shown && scroller !== undefined && scrolling.isAtEnd()),
    (wasAtEnd) => {
      if (wasAtEnd === undefined) return
      scrolling.stop()
      if (wasAtEnd) scrolling.toEnd()
    },
    { defer: true },
  )
  onSettled(() => scroller.addEventListener('wheel', scrolling.stop, { passive: true }))

  function onKeyDown(event: KeyboardEvent): void {
    scrolling.stop()
    if (event.key !== 'End') return
    event.preventDefault()
    scrolling.toEnd()
  }

  function Slot(slot: { index: number; start: number }): JSX.Element {
    let element!: HTMLDivElement
    onSettled(() => list.virtualizer.measureElement(element))
    const row = createMemo(() => {
      const page = pageOf(slot.index)
      return page?.rows[slot.index - page.from]
    })
    return (
      <div ref={element} class="pl-preview-slot" data-index={slot.index} style={{ top: `${slot.start}px` }}>
        <Show when={row()} fallback={<div aria-busy="true" style={{ height: `${ESTIMATED_HEIGHT}px` }} />}>
          {(loaded) => (
            <RowView
              row={loaded()}
              index={slot.index}
              query={props.shown.query}
              search={props.search}
              spot={props.spot?.row === slot.index ? props.spot : undefined}
              openAt={openAt()[slot.index]}
              onOpen={(from) => setOpenAt((rows) => ({ ...rows, [slot.index]: from }))}
              onReveal={scrolling.reveal}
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
        class="pl-preview-scroller pl-preview-rows"
        role="region"
        tabindex="0"
        aria-label={t(`tab.${props.shown.query.tab}`)}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${list.height()}px` }}>
          <For each={items()} keyed={(item) => item.index}>
            {(item) => <Slot index={untrack(item).index} start={item().start} />}
          </For>
        </div>
      </div>
    </>
  )
}
