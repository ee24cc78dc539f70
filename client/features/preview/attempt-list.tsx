import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, For, Show } from 'solid-js'
import { aria, IconButton } from '../../ui/controls.tsx'
import { LEFT, RIGHT } from '../../ui/icons.ts'
import { createVirtualList } from '../../ui/virtual-list.ts'
import { BOLT, OptionText } from './attempt-text.tsx'
import { type Choice, type ListEntry, withHeadings } from './entries.ts'
import { createFinder, FinderBar } from './finder.tsx'
import { t } from './strings.ts'
import type { Viewer } from './viewer.ts'

const OPTION_HEIGHT = 46
const HEADING_HEIGHT = 26
const PAGE = 10
const KEY_STEPS: Record<string, number> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  PageUp: -PAGE,
  PageDown: PAGE,
  Home: -Infinity,
  End: Infinity,
}

const optionId = (number: number) => `pl-preview-attempt-${number}`

/** The attempts of the session under their turns' prompts, and last the request that is still to come. */
export function AttemptList(props: { viewer: Viewer }): JSX.Element {
  const { viewer } = props
  const { attempts, index } = viewer
  const finder = createFinder(viewer)
  const { choices } = finder
  const entries = createMemo(() => withHeadings(choices(), attempts()))
  let scroller!: HTMLDivElement
  const { items, height, virtualizer } = createVirtualList(() => {
    const listed = entries()
    return {
      count: listed.length,
      getScrollElement: () => scroller,
      estimateSize: (at) => (listed[at]?.choice ? OPTION_HEIGHT : HEADING_HEIGHT),
      // A new function makes the virtualizer ask for the sizes again.
      getItemKey: (at) => at,
      overscan: 4,
      scrollPaddingStart: HEADING_HEIGHT,
      scrollPaddingEnd: OPTION_HEIGHT,
    }
  })

  /** Among the choices. -1 if the filter or the search leaves out what is shown. */
  const current = createMemo(() => {
    const sought = viewer.sought()
    const isSought = ({ hit }: Choice) => !hit || (hit.list === sought?.list && hit.row === sought.row)
    return choices().findIndex((choice) => choice.position === index() && isSought(choice))
  })
  const currentEntry = createMemo(() => entries().findIndex((entry) => entry.choice && entry.number === current()))
  const listKey = createMemo(() => `${finder.filter()} ${finder.found.value()?.text} ${currentEntry()}`)
  createEffect(
    () => (listKey(), currentEntry()),
    // The list has its new height only after this flush.
    (at) => queueMicrotask(() => virtualizer.scrollToIndex(Math.max(0, at))),
  )
  const isRendered = () => items().some((item) => item.index === currentEntry())
  const breaks = createMemo(() => attempts().flatMap(({ broke }, at) => (broke ? at : [])))

  const choose = ({ position, hit }: Choice) => (hit ? finder.showHit(hit) : viewer.goTo(position))

  function step(by: number): void {
    const from = current() < 0 && by < 0 ? choices().length : current()
    const choice = choices()[Math.max(0, Math.min(from + by, choices().length - 1))]
    if (choice) choose(choice)
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (!(event.key in KEY_STEPS) || event.altKey || event.metaKey) return
    event.preventDefault()
    step(KEY_STEPS[event.key])
  }

  function Entry(row: { entry: ListEntry | undefined; start: number }): JSX.Element {
    const option = () => (row.entry?.choice ? row.entry : undefined)
    const turn = () => (row.entry && 'turn' in row.entry ? row.entry.turn : 0)
    return (
      <Show
        when={option()}
        fallback={
          <div
            class="pl-preview-turn"
            aria-hidden="true"
            title={viewer.promptOf(turn())}
            style={{ top: `${row.start}px` }}
          >
            <b>{turn()}</b> {viewer.promptOf(turn())}
          </div>
        }
      >
        {(entry) => (
          <div
            id={optionId(entry().number)}
            class="pl-preview-attempt"
            role="option"
            aria-selected={aria(entry().number === current())}
            aria-posinset={entry().number + 1}
            aria-setsize={choices().length}
            aria-description={viewer.promptOf(attempts()[entry().choice.position]?.turn)}
            style={{ top: `${row.start}px` }}
            onClick={() => choose(entry().choice)}
          >
            <OptionText attempt={attempts()[entry().choice.position]} hit={entry().choice.hit} />
          </div>
        )}
      </Show>
    )
  }

  return (
    <div class="pl-preview-attempts">
      <div class="pl-preview-bar">
        <strong class="pl-spacer">{t('requests')}</strong>
        <Show when={breaks().length > 0}>
          <IconButton
            label={t('nextBreak')}
            path={BOLT}
            onClick={() => viewer.goTo(breaks().find((at) => at > index()) ?? breaks()[0])}
          />
        </Show>
        <IconButton label={t('previous')} path={LEFT} aria-disabled={current() === 0} onClick={() => step(-1)} />
        <IconButton
          label={t('following')}
          path={RIGHT}
          aria-disabled={current() === choices().length - 1}
          onClick={() => step(1)}
        />
      </div>
      <FinderBar finder={finder} viewer={viewer} onStep={step} />
      <div
        ref={scroller}
        class="pl-preview-scroller"
        role="listbox"
        tabindex="0"
        autofocus
        aria-label={t('requests')}
        aria-activedescendant={isRendered() ? optionId(current()) : undefined}
        onKeyDown={onKeyDown}
      >
        <div style={{ height: `${height()}px` }}>
          <For each={items()} keyed={(item) => item.index}>
            {(item) => <Entry entry={entries()[item().index]} start={item().start} />}
          </For>
        </div>
      </div>
    </div>
  )
}
