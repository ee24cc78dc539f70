import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, Show } from 'solid-js'
import { formatAttempt, formatDuration, formatNumber } from '../../../src/core/timeline/format.ts'
import { countDeltas, ratesOf, totalsOf } from '../../../src/core/timeline/stats.ts'
import { countWhile, type TapeAttempt } from '../../../src/core/timeline/tape.ts'
import { IconButton } from '../../ui/controls.tsx'
import { LEFT, RIGHT } from '../../ui/icons.ts'
import type { Deck } from './deck.ts'
import { attemptLabel, t } from './strings.ts'

const PAGE = 20
const COLUMNS = [
  'stepColumn',
  'firstToken',
  'deltas',
  'deltasPerSecond',
  'tokensPerSecond',
  'stall',
  'inTools',
] as const

/** A page of steps, which turns as the playhead moves, and the totals. */
export function Timings(props: { deck: Deck }): JSX.Element {
  const { deck } = props
  let body!: HTMLTableSectionElement
  const takes = () => deck.overview().takes
  const totals = createMemo(() => totalsOf(deck.overview()))
  const current = createMemo(() => countWhile(takes().length, (at) => takes()[at].firstBeat < deck.shown()) - 1)
  const [start, setStart] = createSignal(0)
  createEffect(() => setStart(Math.floor(Math.max(0, current()) / PAGE) * PAGE))

  createEffect(() => {
    const row = body.children[current() - start()]
    if (row) requestAnimationFrame(() => row.scrollIntoView({ block: 'nearest' }))
  })

  const beatLink = (beat: number, label: string, title: string) => (
    <button type="button" class="pl-th-link" title={title} onClick={() => deck.jump((player) => player.goToBeat(beat))}>
      {label}
    </button>
  )
  const stallLink = (take: TapeAttempt | undefined) =>
    take?.stallMs
      ? beatLink(take.stallBeat - 1, formatDuration(take.stallMs), attemptLabel(take))
      : formatDuration(null)

  const Cells = (row: {
    of: Pick<TapeAttempt, 'firstTokenMs' | 'deltas'> & { toolMs: number | null }
    takes: TapeAttempt[]
    stall?: TapeAttempt
  }) => (
    <>
      <td>{formatDuration(row.of.firstTokenMs)}</td>
      <td>{countDeltas(row.of.deltas)}</td>
      <td>{formatNumber(ratesOf(row.takes).deltasPerSecond)}</td>
      <td>{formatNumber(ratesOf(row.takes).tokensPerSecond)}</td>
      <td>{stallLink(row.stall)}</td>
      <td>{formatDuration(row.of.toolMs || null)}</td>
    </>
  )

  return (
    <section class="pl-th-timings" aria-label={`${t('timings')}: ${deck.name()}`}>
      <div tabindex="0" role="group" aria-label={t('timings')}>
        <table>
          <thead>
            <tr>
              <For each={COLUMNS}>{(column) => <th scope="col">{t(column)}</th>}</For>
            </tr>
          </thead>
          <tbody ref={body}>
            <For each={takes().slice(start(), start() + PAGE)} keyed={false}>
              {(take, at) => (
                <tr aria-current={start() + at === current()}>
                  <th scope="row">
                    {beatLink(take().firstBeat, formatAttempt(take()), attemptLabel(take()))}
                    {take().outcome === 'failed' && <span class="pl-chip">{t('failed')}</span>}
                    {take().outcome === 'cancelled' && <span class="pl-chip">{t('aborted')}</span>}
                  </th>
                  <Cells of={take()} takes={[take()]} stall={take()} />
                </tr>
              )}
            </For>
          </tbody>
          <tfoot>
            <tr title={t('medianNote')}>
              <th scope="row">{t('total')}</th>
              <Cells of={totals()} takes={takes()} stall={totals().stalls[0]} />
            </tr>
          </tfoot>
        </table>
      </div>
      <footer>
        <Show when={totals().stalls.length > 0}>
          {t('stalls')}
          <For each={totals().stalls} keyed={false}>
            {(take) => <>{stallLink(take())}</>}
          </For>
        </Show>
        <span class="pl-spacer" />
        <Show when={takes().length > PAGE}>
          {t('page', { from: start() + 1, to: Math.min(start() + PAGE, takes().length), count: takes().length })}
          <IconButton
            label={t('earlierSteps')}
            path={LEFT}
            disabled={start() === 0}
            onClick={() => setStart(start() - PAGE)}
          />
          <IconButton
            label={t('laterSteps')}
            path={RIGHT}
            disabled={start() + PAGE >= takes().length}
            onClick={() => setStart(start() + PAGE)}
          />
        </Show>
      </footer>
    </section>
  )
}
