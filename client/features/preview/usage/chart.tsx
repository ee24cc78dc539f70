import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, For, Show } from 'solid-js'
import { formatAttempt } from '../../../../src/core/timeline/format.ts'
import type { SessionUsage } from '../../../../src/features/preview/routes.ts'
import { Button, Icon } from '../../../ui/controls.tsx'
import { CLOSE } from '../../../ui/icons.ts'
import { AttemptLinks } from '../attempt-links.tsx'
import { BOLT, DeedLine } from '../attempt-text.tsx'
import { dearnessOf, hasFailed } from '../entries.ts'
import { count, placeName, t, tokensText } from '../strings.ts'
import { breakText, rebilledText } from './breaks.tsx'
import { barsOf, columnsOf, SERIES, type TokenSeries } from './columns.ts'

const SQUEEZE = 'M3 8h10M8 1.5v4M6 3.5l2 2 2-2M8 14.5v-4M6 12.5l2-2 2 2'
const PAGE = 10
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -PAGE,
  PageUp: PAGE,
  Home: -Infinity,
  End: Infinity,
}

function Legend(props: { series: readonly TokenSeries[]; onSeries(series: TokenSeries[]): void }): JSX.Element {
  const toggle = (name: TokenSeries) =>
    props.onSeries(SERIES.filter((each) => props.series.includes(each) !== (each === name)))
  return (
    <div class="pl-usage-legend" role="group" aria-label={t('usage.series')}>
      <For each={SERIES}>
        {(name) => (
          <Button aria-pressed={props.series.includes(name)} onClick={() => toggle(name)}>
            <i data-series={name} />
            {t(`usage.${name}`)}
          </Button>
        )}
      </For>
      <span data-mark="failure">
        <Icon path={CLOSE} /> {t('usage.failedCall')}
      </span>
      <span data-mark="break">
        <Icon path={BOLT} filled /> {t('broke')}
      </span>
      <span data-mark="compaction">
        <Icon path={SQUEEZE} /> {t('cause.compaction')}
      </span>
    </div>
  )
}

/** The tokens of each attempt, stacked. Below it stands the attempt that is pointed at or chosen. */
export function UsageChart(props: {
  sessionId: string
  usage: SessionUsage
  onOpen(position: number): void
}): JSX.Element {
  const attempts = () => props.usage.attempts
  const [series, setSeries] = createSignal<readonly TokenSeries[]>(SERIES)
  const [chosen, setChosen] = createSignal<number>()
  const [pointed, setPointed] = createSignal<number>()
  const columns = createMemo(() => columnsOf(attempts(), series()))
  const dearest = createMemo(() =>
    attempts().reduce((best, each, at) => (dearnessOf(each) > dearnessOf(attempts()[best]) ? at : best), 0),
  )
  const clamped = (position: number) => Math.max(0, Math.min(position, attempts().length - 1))
  const current = () => clamped(pointed() ?? chosen() ?? dearest())
  const attempt = () => attempts()[current()]
  const broke = () => props.usage.breaks.find(({ position }) => position === current())

  const columnOf = (position: number) => Math.floor(clamped(position) / columns().span)
  const columnStyle = (column: number) => ({
    left: `${(100 * column) / columns().slots}%`,
    width: `${100 / columns().slots}%`,
  })
  const marked = (positions: number[]) => [...new Set(positions.map(columnOf))]

  function positionAt({ clientX, currentTarget }: MouseEvent & { currentTarget: HTMLElement }): number | undefined {
    const { left, width } = currentTarget.getBoundingClientRect()
    return columns().drawn[Math.floor(((clientX - left) / width) * columns().slots)]
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.altKey || event.metaKey || !(event.key === 'Enter' || event.key in KEY_STEPS)) return
    event.preventDefault()
    if (event.key === 'Enter') return props.onOpen(current())
    setChosen(clamped(current() + KEY_STEPS[event.key]))
    setPointed(undefined)
  }

  const marks = (kind: string, path: string, positions: () => number[]) => (
    <For each={marked(positions())}>
      {(column) => (
        <span data-mark={kind} style={columnStyle(column)}>
          <Icon path={path} filled={kind === 'break'} />
        </span>
      )}
    </For>
  )

  return (
    <section>
      <div class="pl-usage-heading">
        <h3>{t('usage.perStep')}</h3>
        <Legend series={series()} onSeries={setSeries} />
      </div>
      <div class="pl-usage-axis pl-muted">
        <span>{t('total', { whole: count(columns().top) })}</span>
        <span>{columns().span > 1 && t('usage.grouped', { span: columns().span })}</span>
      </div>
      <div
        class="pl-usage-chart"
        role="slider"
        tabindex="0"
        aria-label={t('usage.perStep')}
        aria-valuemin="1"
        aria-valuemax={attempts().length}
        aria-valuenow={current() + 1}
        aria-valuetext={`${placeName(attempt())}: ${tokensText(attempt().tokens)}`}
        onKeyDown={onKeyDown}
        onPointerMove={(event) => setPointed(positionAt(event))}
        onPointerLeave={() => setPointed(undefined)}
        onClick={(event) => setChosen(positionAt(event) ?? chosen())}
        onDblClick={() => props.onOpen(current())}
      >
        <div class="pl-usage-cursor" style={columnStyle(columnOf(current()))} />
        <svg viewBox={`0 0 ${columns().slots} 100`} preserveAspectRatio="none" aria-hidden="true">
          <For each={series()}>
            {(name) => <path data-series={name} d={barsOf(attempts(), columns(), series(), name)} />}
          </For>
        </svg>
        {marks('failure', CLOSE, () => attempts().flatMap((each, at) => (hasFailed(each) && !each.tokens ? at : [])))}
        {marks('compaction', SQUEEZE, () => props.usage.compactions)}
        {marks('break', BOLT, () => props.usage.breaks.map(({ position }) => position))}
      </div>
      <div
        class="pl-usage-axis pl-muted"
        aria-hidden="true"
        style={{ width: `${(100 * columns().drawn.length) / columns().slots}%` }}
      >
        <span>{formatAttempt(attempts()[0])}</span>
        <span>{attempts().length > 1 && formatAttempt(attempts().at(-1)!)}</span>
      </div>
      <div class="pl-usage-step">
        <div class="pl-preview-line">
          <strong>{placeName(attempt())}</strong>
          <span class="pl-spacer pl-muted">
            {tokensText(attempt().tokens)}
            {attempt().inherited && ` · ${t('inherited')}`}
          </span>
          <AttemptLinks sessionId={props.sessionId} attempt={attempt()} />
        </div>
        <DeedLine attempt={attempt()} />
        <div class="pl-preview-detail">
          <Show
            when={broke()}
            fallback={
              props.usage.prompts[attempt().turn] && t('usage.prompt', { prompt: props.usage.prompts[attempt().turn] })
            }
          >
            {(found) => `${breakText(found())} · ${t('usage.rebilled')} ${rebilledText(found())}`}
          </Show>
        </div>
      </div>
    </section>
  )
}
