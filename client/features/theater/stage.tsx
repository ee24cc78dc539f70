import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, flush, For, onSettled, Show } from 'solid-js'
import { partAt, type RowPlace, type StageItem, stageItems } from '../../../src/core/timeline/rows.ts'
import { Button } from '../../ui/controls.tsx'
import type { Deck } from './deck.ts'
import { type AttemptLink, StageRow } from './row.tsx'
import { isShown } from './settings.ts'
import { t } from './strings.ts'

const LINE_PIXELS = 18
const SPARE_LINES = 16
/** The window of rows moves once the viewer scrolls this close to one of its ends. */
const EDGE_PIXELS = 240
/** Heights are rounded, so the very end can measure a little above the bottom. */
const BOTTOM_PIXELS = 2

const keyOf = ({ cue, part }: RowPlace) => `${cue}:${part}`

/** Shows a window of rows. It sticks to the playhead until the viewer scrolls away, and then moves with them. */
export function Stage(props: { deck: Deck; links?: AttemptLink[] }): JSX.Element {
  const { deck } = props
  let scroller!: HTMLDivElement
  let list!: HTMLDivElement
  /** The scroll position that this code last set or saw. A difference means that the viewer scrolled, or the list shrank. */
  let knownTop = 0
  const [lines, setLines] = createSignal(50)
  const [centre, setCentre] = createSignal<RowPlace>()
  const view = () => ({ tape: deck.tape(), shown: deck.shown(), include: isShown, unfolded: deck.unfolded() })
  const rows = createMemo(() => stageItems(view(), lines(), centre()))

  const pixelsBelow = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight

  function scrollTo(top: number): void {
    scroller.scrollTop = top
    knownTop = scroller.scrollTop
  }

  function stick(): void {
    if (!centre()) scrollTo(scroller.scrollHeight)
  }

  /** Makes the row in the middle of the screen the window's centre, without moving anything that is visible. */
  function recentre(): void {
    const middle = scroller.getBoundingClientRect().top + scroller.clientHeight / 2
    const elements = [...list.children] as HTMLElement[]
    const anchor = elements.find((element) => element.getBoundingClientRect().bottom > middle) ?? elements.at(-1)
    if (!anchor) return
    const { top } = anchor.getBoundingClientRect()
    flush(() => setCentre({ cue: Number(anchor.dataset.cue), part: Number(anchor.dataset.part) }))
    const drift = anchor.getBoundingClientRect().top - top
    if (drift !== 0) scrollTo(scroller.scrollTop + drift)
  }

  /** Leaves the playhead as soon as a key scrolls up. That scroll starts slowly, and the next delta would cancel it. */
  function onKeyDown({ key }: KeyboardEvent): void {
    if ((key === 'ArrowUp' || key === 'PageUp') && !centre() && scroller.scrollTop > 0) recentre()
  }

  /** Away from the playhead: sticks again at the very end, or moves the window before its rows run out. */
  function roam(mayReturn: boolean): void {
    const below = pixelsBelow()
    const [newest] = stageItems(view(), 0)
    if (mayReturn && below < BOTTOM_PIXELS && (!newest || rows().some((row) => keyOf(row) === keyOf(newest))))
      setCentre(undefined)
    else if (below < EDGE_PIXELS || scroller.scrollTop < EDGE_PIXELS) recentre()
  }

  function onScroll(): void {
    const movedDown = scroller.scrollTop - knownTop
    knownTop = scroller.scrollTop
    if (centre()) return roam(movedDown > 0)
    // Text that wraps anew also puts the end out of sight, so only a move upwards counts as leaving.
    if (movedDown < 0 && pixelsBelow() >= BOTTOM_PIXELS) recentre()
  }

  createEffect(rows, stick)
  createEffect(deck.spot, (spot) => {
    const part = spot?.field === 'text' ? partAt(deck.tape().cues[spot.cue].text, spot.from + 1) : 0
    setCentre(spot && { cue: spot.cue, part })
    if (!spot) return stick()
    queueMicrotask(() => {
      const mark = list.querySelector('mark')?.getBoundingClientRect()
      if (mark) scroller.scrollTop += mark.top - scroller.getBoundingClientRect().top - scroller.clientHeight / 2
      roam(true)
    })
  })
  onSettled(() => {
    const observer = new ResizeObserver(() => {
      setLines(Math.ceil(scroller.clientHeight / LINE_PIXELS) + SPARE_LINES)
      stick()
    })
    observer.observe(scroller)
    return () => observer.disconnect()
  })

  return (
    <div class="pl-th-stage">
      <div
        ref={scroller}
        class="pl-th-scroller"
        role="region"
        tabindex="0"
        aria-label={t('stage', { name: deck.name() })}
        onKeyDown={onKeyDown}
        onScroll={onScroll}
      >
        <div ref={list} class="pl-th-rows">
          <For each={rows()} keyed={keyOf}>
            {(item) => {
              const row = createMemo(item, { equals: isSameRow })
              return <StageRow deck={deck} row={row()} links={props.links} />
            }}
          </For>
        </div>
      </div>
      <Show when={centre()}>
        <Button class="pl-th-latest" variant="outline" onClick={() => deck.jump(() => scroller.focus())}>
          {t('latest')}
        </Button>
      </Show>
    </div>
  )
}

function isSameRow(a: StageItem, b: StageItem): boolean {
  return a.from === b.from && a.to === b.to && a.last === b.last
}
