import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, For, Show } from 'solid-js'
import { formatAttempt, formatDuration, formatNumber } from '../../../src/core/timeline/format.ts'
import { countDeltas, ratesOf, totalsOf } from '../../../src/core/timeline/stats.ts'
import { countWhile, type TapeAttempt } from '../../../src/core/timeline/tape.ts'
import { aria, IconButton } from '../../ui/controls.tsx'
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
  const attempts = () => deck.overview().takes
  const totals = createMemo(() => totalsOf(deck.overview()))
  const current = createMemo(() => countWhile(attempts().length, (at) => attempts()[at].firstBeat < deck.shown()) - 1)
  const [start, setStart] = createSignal(() => Math.floor(Math.max(0, current()) / PAGE) * PAGE)
  createEffect(
    () => current() - start(),
    (position) => {
      const row = body.children[position]
      if (row) requestAnimationFrame(() => row.scrollIntoView({ block: 'nearest' }))
    },
  )

  const beatLink = (beat: number, label: string, title: string) => (
    <button type="button" class="pl-th-link" title={title} onClick={() => deck.jump((player) => player.goToBeat(beat))}>
      {label}
    </button>
  )
  const stallLink = (attempt: TapeAttempt | undefined) =>
    attempt?.stallMs
      ? beatLink(attempt.stallBeat - 1, formatDuration(attempt.stallMs), attemptLabel(attempt))
      : formatDuration(null)

  const Cells = (row: {
    of: Pick<TapeAttempt, 'firstTokenMs' | 'deltas'> & { toolMs: number | null }
    attempts: TapeAttempt[]
    stall?: TapeAttempt
  }) => (
    <>
      <td>{formatDuration(row.of.firstTokenMs)}</td>
      <td>{countDeltas(row.of.deltas)}</td>
      <td>{formatNumber(ratesOf(row.attempts).deltasPerSecond)}</td>
      <td>{formatNumber(ratesOf(row.attempts).tokensPerSecond)}</td>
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
            <For each={attempts().slice(start(), start() + PAGE)} keyed={false}>
              {(attempt, at) => (
                <tr aria-current={aria(start() + at === current())}>
                  <th scope="row">
                    {beatLink(attempt().firstBeat, formatAttempt(attempt()), attemptLabel(attempt()))}
                    {attempt().outcome === 'failed' && <span class="pl-chip">{t('failed')}</span>}
                    {attempt().outcome === 'cancelled' && <span class="pl-chip">{t('aborted')}</span>}
                  </th>
                  <Cells of={attempt()} attempts={[attempt()]} stall={attempt()} />
                </tr>
              )}
            </For>
          </tbody>
          <tfoot>
            <tr title={t('medianNote')}>
              <th scope="row">{t('total')}</th>
              <Cells of={totals()} attempts={attempts()} stall={totals().stalls[0]} />
            </tr>
          </tfoot>
        </table>
      </div>
      <footer>
        <Show when={totals().stalls.length > 0}>
          {t('stalls')}
          <For each={totals().stalls} keyed={false}>
            {(attempt) => <>{stallLink(attempt())}</>}
          </For>
        </Show>
        <span class="pl-spacer" />
        <Show when={attempts().length > PAGE}>
          {t('page', { from: start() + 1, to: Math.min(start() + PAGE, attempts().length), count: attempts().length })}
          <IconButton
            label={t('earlierSteps')}
            path={LEFT}
            disabled={start() === 0}
            onClick={() => setStart(start() - PAGE)}
          />
          <IconButton
            label={t('laterSteps')}
            path={RIGHT}
            disabled={start() + PAGE >= attempts().length}
            onClick={() => setStart(start() + PAGE)}
          />
        </Show>
      </footer>
    </section>
  )
}
