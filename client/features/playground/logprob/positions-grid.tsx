import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, onSettled } from 'solid-js'
import { displayToken } from '../../../../src/core/tokens/display.ts'
import type { Candidate, TokenTable } from '../../../../src/core/tokens/table.ts'
import { createVirtualList } from '../../../ui/virtual-list.ts'
import { CandidateBars } from '../candidate-bars.tsx'
import { shadeOf } from '../probability.ts'
import { t } from '../strings.ts'

const MIN_CARD_WIDTH = 150
/** With this limit the number of elements does not grow with the width of the screen. */
const MAX_COLUMNS = 8
// A card's heights in pixels, which must match the style sheets.
const BAR_HEIGHT = 22
const HEAD_AND_GAPS = 44

export interface GridProps {
  table: TokenTable
  /** The table grows in place, so its size comes as a signal. */
  count: number
  /** The most bars that a position has. */
  bars: number
  position: number
  onMove(position: number): void
  onChoose(position: number, candidate: Candidate): void
}

/** A card of bars for each position, in reading order. Only the rows on screen exist. */
export function PositionsGrid(props: GridProps): JSX.Element {
  const [columns, setColumns] = createSignal(1)
  const [rank, setRank] = createSignal(0)
  const rowHeight = createMemo(() => HEAD_AND_GAPS + props.bars * BAR_HEIGHT)
  const rowCount = createMemo(() => Math.ceil(props.count / columns()))
  let scroller!: HTMLDivElement
  const { items, virtualizer } = createVirtualList(() => {
    const size = rowHeight()
    return { count: rowCount(), getScrollElement: () => scroller, estimateSize: () => size, overscan: 1 }
  })

  onSettled(() => {
    const observer = new ResizeObserver(() =>
      setColumns(Math.max(1, Math.min(MAX_COLUMNS, Math.floor(scroller.clientWidth / MIN_CARD_WIDTH)))),
    )
    observer.observe(scroller)
    return () => observer.disconnect()
  })
  createEffect(rowHeight, () => virtualizer.measure())
  createEffect(
    () => ({ row: Math.floor(props.position / columns()), height: rowHeight() }),
    ({ row, height }) => {
      setRank(0)
      const top = row * height
      if (top < scroller.scrollTop || top + height > scroller.scrollTop + scroller.clientHeight)
        scroller.scrollTop = top
    },
  )

  const shown = createMemo(() =>
    items()
      .flatMap(({ index }) => Array.from({ length: columns() }, (_, column) => index * columns() + column))
      .filter((position) => position < props.count),
  )

  function onKeyDown(event: KeyboardEvent): void {
    const candidates = props.table.candidates(props.position)
    const moves: Record<string, number> = {
      ArrowRight: 1,
      ArrowLeft: -1,
      PageDown: columns(),
      PageUp: -columns(),
      End: Infinity,
      Home: -Infinity,
    }
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (event.key in moves) props.onMove(props.position + moves[event.key])
    else if (step) {
      const next = (rank() + step + candidates.length) % candidates.length
      setRank(next)
      scroller.querySelector(`#pl-position-${props.position}-${next}`)?.scrollIntoView({ block: 'nearest' })
    } else if (event.key === 'Enter' && candidates[rank()].insertable)
      props.onChoose(props.position, candidates[rank()])
    else return
    event.preventDefault()
  }

  function Card({ position }: { position: number }): JSX.Element {
    const candidates = createMemo(() => props.table.candidates(position))
    const token = () =>
      displayToken(
        props.table.text.slice(props.table.start(position), props.table.end(position)) ||
          candidates().find(({ sampled }) => sampled)!.token,
      )
    return (
      <div
        class="pl-position"
        role="group"
        aria-label={t('position', { number: position + 1, token: token() })}
        data-current={position === props.position ? '' : undefined}
        style={{ top: `${Math.floor(position / columns()) * rowHeight()}px`, '--column': position % columns() }}
      >
        <div class="pl-position-head" aria-hidden="true" onClick={() => props.onMove(position)}>
          <bdi class={`pl-shade-${shadeOf(props.table.logprob(position))}`}>{token()}</bdi>
          {position + 1}
        </div>
        <CandidateBars
          id={`pl-position-${position}`}
          candidates={candidates()}
          active={position === props.position ? rank() : undefined}
          onChoose={(candidate) => props.onChoose(position, candidate)}
        />
      </div>
    )
  }

  return (
    <div
      ref={scroller}
      class="pl-positions"
      role="listbox"
      tabindex="0"
      aria-label={t('positions')}
      aria-activedescendant={shown().includes(props.position) ? `pl-position-${props.position}-${rank()}` : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: `${rowCount() * rowHeight()}px`, '--columns': columns() }}>
        <For each={shown()}>{(position) => <Card position={position} />}</For>
      </div>
    </div>
  )
}
