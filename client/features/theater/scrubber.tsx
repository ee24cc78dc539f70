import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, For, Show } from 'solid-js'
import { formatClock, formatNumber } from '../../../src/core/timeline/format.ts'
import { deltaRates, type Mark, marksOf } from '../../../src/core/timeline/rail.ts'
import type { Deck } from './deck.ts'
import { cueLabel, t } from './strings.ts'

/** A bar covers enough time for several deltas, or a steady stream would look ragged. */
const BAR_MS = 200
const FEWEST_BARS = 48
const MOST_BARS = 160
const MARKS = 60
const TITLE_CHARACTERS = 80

/** Bars on a grid that is one unit wide for each part, and one unit high. */
function barsPath(rates: number[], peak: number): string {
  return rates
    .map((rate, part) => (rate > 0 ? `M${part + 0.15} 1v${(-Math.max(0.06, rate / peak)).toFixed(2)}h.7V1z` : ''))
    .join('')
}

export function Scrubber(props: { deck: Deck }): JSX.Element {
  const { deck } = props
  const [hover, setHover] = createSignal<number>()
  const rates = createMemo(() => {
    const count = Math.min(MOST_BARS, Math.max(FEWEST_BARS, Math.floor(deck.pace().duration / BAR_MS)))
    return deltaRates(deck.overview(), deck.pace(), count)
  })
  const peak = createMemo(() => Math.max(...rates()))
  const bars = createMemo(() => barsPath(rates(), peak()))
  const marks = createMemo(() => marksOf(deck.overview(), deck.pace(), MARKS))
  const played = () => (deck.duration() > 0 ? deck.time() / deck.duration() : 1)
  const seconds = createMemo(() => Math.floor(deck.time() / 1000))

  function point(event: PointerEvent & { currentTarget: HTMLElement }): void {
    const { left, width } = event.currentTarget.getBoundingClientRect()
    // The last pixel reaches the very end, so that a click can get there.
    const share = Math.min(1, Math.max(0, (event.clientX - left) / (width - 1)))
    setHover(share)
    if (event.type === 'pointerdown' && event.button === 0) event.currentTarget.setPointerCapture(event.pointerId)
    if (event.currentTarget.hasPointerCapture(event.pointerId))
      deck.jump((player) => player.seek(share * deck.duration()))
  }

  function markTitle(mark: Mark): string {
    const cue = deck.tape().cues[mark.cue]
    const detail = cue.kind === 'call' ? cue.name : cue.text.slice(0, TITLE_CHARACTERS)
    return [t('turn', { turn: cue.turn }), cueLabel(cue), detail].filter(Boolean).join(' · ')
  }

  const plot = (kind: string, style?: () => JSX.CSSProperties) => (
    <svg
      class={kind}
      style={style?.()}
      viewBox={`0 0 ${rates().length} 1`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      <path d={bars()} />
    </svg>
  )

  return (
    <div class="pl-th-scrubber">
      <span class="pl-th-clock">{formatClock(seconds() * 1000)}</span>
      <div class="pl-th-rail">
        <div
          class="pl-th-track"
          role="slider"
          tabindex="0"
          aria-label={t('position', { name: deck.name() })}
          aria-description={t('peak', { rate: formatNumber(peak()) })}
          aria-valuemin="0"
          aria-valuemax={Math.floor(deck.duration() / 1000)}
          aria-valuenow={seconds()}
          aria-valuetext={formatClock(seconds() * 1000)}
          onPointerDown={point}
          onPointerMove={point}
          onPointerLeave={() => setHover(undefined)}
        >
          {plot('pl-th-plot')}
          {plot('pl-th-plot pl-th-played', () => ({ 'clip-path': `inset(0 ${100 - played() * 100}% 0 0)` }))}
          <div class="pl-th-bar" style={{ '--played': `${played() * 100}%` }} />
          <Show when={hover() !== undefined}>
            <div class="pl-th-tip" style={{ left: `${hover()! * 100}%` }}>
              {formatClock(hover()! * deck.duration())} ·{' '}
              {t('rate', { rate: formatNumber(rates()[Math.round(hover()! * (rates().length - 1))]) })}
            </div>
          </Show>
        </div>
        <div class="pl-th-marks">
          <For each={marks()} keyed={false}>
            {(mark) => (
              <button
                type="button"
                tabindex="-1"
                data-kind={mark().kind}
                style={{ left: `${mark().share * 100}%` }}
                title={markTitle(mark())}
                onClick={() => deck.jump((player) => player.goToBeat(player.tape.cues[mark().cue].firstBeat))}
              />
            )}
          </For>
        </div>
      </div>
      <span class="pl-th-clock">{formatClock(deck.duration())}</span>
    </div>
  )
}
