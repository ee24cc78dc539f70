import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, onSettled, Show, untrack } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { type AttemptPlace, type PartRow, rerunPartsRoute } from '../../../src/features/rerun/routes.ts'
import { createLatest } from '../../api/latest.ts'
import { call } from '../../api/transport.ts'
import { Button, Notice, Placeholder } from '../../ui/controls.tsx'
import { createVirtualList } from '../../ui/virtual-list.ts'
import { PartRowView } from './part-row.tsx'
import { t } from './strings.ts'
import type { VariantEditor } from './variants.ts'

const ROW_HEIGHT = 32

interface ListProps {
  place: AttemptPlace
  editor: VariantEditor
  goneParts: number[]
}

interface Page {
  search: string
  count: number
  from: number
  rows: PartRow[]
}

/** The parts that one search found. Only those on screen are in the page, and a row is fetched when it first shows. */
function FoundParts(props: ListProps & { first: Page }): JSX.Element {
  const { search, count } = untrack(() => props.first)
  let scroller!: HTMLDivElement
  const list = createVirtualList(() => ({
    count,
    getScrollElement: () => scroller,
    estimateSize: () => ROW_HEIGHT,
    overscan: 4,
    initialOffset: search ? 0 : count * ROW_HEIGHT,
  }))
  // The newest messages are the likeliest cause of a step, so the whole list opens at its end.
  onSettled(() => void (search || (scroller.scrollTop = scroller.scrollHeight)))

  // A row keeps its object when a later page brings it again, so that a text area in it keeps the focus.
  const rowsOf = ({ from, rows }: Omit<Page, 'search'>) => rows.map((row, at) => [from + at, row] as const)
  const [rows, setRows] = createSignal(new Map(rowsOf(untrack(() => props.first))))
  const firstMissing = createMemo(() => list.items().find(({ index }) => !rows().has(index))?.index)
  const fetched = createLatest(async (signal) => {
    const from = firstMissing()
    return from === undefined ? undefined : call(rerunPartsRoute, { ...props.place, search, from }, signal)
  })
  createEffect(fetched.value, (page) => void (page && setRows((known) => new Map([...rowsOf(page), ...known]))))

  const [openParts, setOpenParts] = createSignal<number[]>([])
  const toggle = (part: number) =>
    setOpenParts((parts) => (parts.includes(part) ? parts.filter((each) => each !== part) : [...parts, part]))

  function Slot(slot: { index: number; start: number }): JSX.Element {
    let element!: HTMLDivElement
    onSettled(() => list.virtualizer.measureElement(element))
    return (
      <div ref={element} class="pl-rerun-slot" data-index={slot.index} style={{ top: `${slot.start}px` }}>
        <Show when={rows().get(slot.index)} keyed>
          {(row) => (
            <PartRowView
              place={props.place}
              row={row}
              editor={props.editor}
              isGone={props.goneParts.includes(row.part)}
              isOpen={openParts().includes(row.part)}
              onToggle={() => toggle(row.part)}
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
      <div ref={scroller} class="pl-rerun-scroller pl-rerun-parts" role="region" tabindex="0" aria-label={t('parts')}>
        <div style={{ height: `${list.height()}px` }}>
          <For each={list.items()} keyed={(item) => item.index}>
            {(item) => <Slot index={untrack(item).index} start={item().start} />}
          </For>
        </div>
      </div>
    </>
  )
}

export function PartList(props: ListProps & { search: string }): JSX.Element {
  const first = createLatest(async (signal): Promise<Page> => {
    const { search } = props
    return {
      search,
      ...(await call(rerunPartsRoute, { ...props.place, search, from: search ? 0 : undefined }, signal)),
    }
  })
  const Waiting = () => (
    <Show when={first.error()} fallback={<Placeholder title={t(first.value() ? 'noMatch' : 'loading')} />}>
      <Notice tone="error" action={<Button onClick={first.reload}>{t('retry')}</Button>}>
        {errorMessage(first.error())}
      </Notice>
    </Show>
  )
  return (
    <Show when={first.value()?.count ? first.value() : undefined} keyed fallback={<Waiting />}>
      {(page) => <FoundParts first={page} place={props.place} editor={props.editor} goneParts={props.goneParts} />}
    </Show>
  )
}
