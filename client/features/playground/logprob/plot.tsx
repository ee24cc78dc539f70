import type { JSX } from '@solidjs/web'
import { createMemo, For } from 'solid-js'
import type { TokenTable } from '../../../../src/core/tokens/table.ts'
import { t } from '../strings.ts'

/** Beyond this many positions, each point is the highest of several, so that no peak is lost. */
const MAX_POINTS = 1024

export interface Series {
  surprisal: number[]
  entropy: number[]
}

/** In bits. Goes on from `known`, so that a streaming run costs only its new positions. */
export function extendSeries(known: Series, table: TokenTable): Series {
  for (let position = known.surprisal.length; position < table.count; position++) {
    known.surprisal.push(-table.logprob(position) / Math.LN2)
    known.entropy.push(table.entropy(position) / Math.LN2)
  }
  return { ...known }
}

/** A step for each point, at its height in bits. An unknown position lies on the axis. */
function steps(values: number[]): string {
  const width = Math.ceil(values.length / MAX_POINTS)
  let path = 'M0 0'
  for (let from = 0; from < values.length; from += width) {
    const highest = Math.max(...values.slice(from, from + width).map((value) => value || 0))
    path += `V${-highest.toFixed(2)}H${Math.min(from + width, values.length)}`
  }
  return `${path}V0`
}

/** The positions that get a figure on the axis: the first, the last, and up to three evenly between. */
const marked = (count: number): number[] => [
  ...new Set([0, 0.25, 0.5, 0.75, 1].map((share) => Math.max(1, Math.round(count * share)))),
]

export function Plot(props: { series: Series; position: number; onPick(position: number): void }): JSX.Element {
  const count = () => props.series.surprisal.length
  const top = createMemo(() =>
    Math.ceil(Math.max(1, ...[...props.series.surprisal, ...props.series.entropy].map((bits) => bits || 0))),
  )

  function pick(event: PointerEvent & { currentTarget: Element }): void {
    if (event.buttons !== 1) return
    const { left, width } = event.currentTarget.getBoundingClientRect()
    props.onPick(Math.floor(((event.clientX - left) / width) * count()))
  }

  return (
    <figure class="pl-plot">
      <figcaption>
        <span data-series="surprisal">{t('surprisal')}</span>
        <span data-series="entropy" title={t('entropyHint')}>
          {t('entropy')}
        </span>
        <span>{t('plotRange', { bits: top(), count: count().toLocaleString() })}</span>
      </figcaption>
      <div class="pl-plot-bits" aria-hidden="true">
        <For each={[top(), top() / 2, 0]}>{(bits) => <span>{bits}</span>}</For>
      </div>
      <svg
        viewBox={`0 ${-top()} ${count()} ${top()}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={t('plot')}
        onPointerDown={pick}
        onPointerMove={pick}
      >
        <path data-series="surprisal" d={steps(props.series.surprisal)} />
        <path data-series="entropy" d={steps(props.series.entropy)} />
        <path data-series="cursor" d={`M${props.position + 0.5} 0V${-top()}`} />
      </svg>
      <div class="pl-plot-positions" aria-hidden="true">
        <For each={marked(count())}>
          {(number) => <span style={{ left: `${((number - 0.5) / count()) * 100}%` }}>{number.toLocaleString()}</span>}
        </For>
      </div>
    </figure>
  )
}
