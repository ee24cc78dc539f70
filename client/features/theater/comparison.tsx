import type { JSX } from '@solidjs/web'
import { createMemo, For, onCleanup, Show } from 'solid-js'
import { splitsPair } from '../../../src/core/text.ts'
import { endingsText, SIDES } from '../../../src/core/timeline/cause.ts'
import { compareTapes, type Difference } from '../../../src/core/timeline/compare.ts'
import { characterNumber, formatDuration, formatNumber } from '../../../src/core/timeline/format.ts'
import type { Pair } from '../../../src/core/timeline/parting.ts'
import { type Totals, totalsOf } from '../../../src/core/timeline/stats.ts'
import { wordDiff } from '../../../src/core/timeline/word-diff.ts'
import { CauseView } from './cause.tsx'
import type { Deck } from './deck.ts'
import { Diff } from './diff.tsx'
import { setShowsReasoning, setShowsTools } from './settings.ts'
import { attemptLabel, cueLabel, t } from './strings.ts'

const FIGURES = [
  ['duration', (totals: Totals) => formatDuration(totals.durationMs)],
  ['firstToken', (totals: Totals) => formatDuration(totals.firstTokenMs)],
  ['tokensPerSecond', (totals: Totals) => formatNumber(totals.tokensPerSecond)],
  ['stall', (totals: Totals) => formatDuration(totals.stalls[0]?.stallMs ?? null)],
  ['inTools', (totals: Totals) => formatDuration(totals.toolMs)],
] as const

function Jump(props: { deck: Deck; which: number; side: Difference['sides'][0] }): JSX.Element {
  function place(): string {
    if (!props.side) return t('ended')
    const { cues, takes } = props.deck.overview()
    const cue = cues[props.side.cue]
    const where = cue.kind === 'prompt' || cue.take < 0 ? t('turn', { turn: cue.turn }) : attemptLabel(takes[cue.take])
    const number = characterNumber(cue.text, props.side.offset)
    return t(props.side.isShared ? 'placeEnd' : 'place', { place: where, kind: cueLabel(cue), number })
  }
  function jump(): void {
    const { side, deck } = props
    if (!side) return deck.jump((player) => player.toEnd())
    const { kind, text } = deck.tape().cues[side.cue]
    if (kind === 'reasoning') setShowsReasoning(true)
    if (kind === 'call' || kind === 'result') setShowsTools(true)
    const to = Math.min(text.length, side.offset + (splitsPair(text, side.offset + 1) ? 2 : 1))
    deck.jump((player) => player.showBeat(side.beat), { cue: side.cue, field: 'text', from: side.offset, to })
  }
  return (
    <button
      type="button"
      class="pl-button"
      data-variant="outline"
      title={t('jump', { side: SIDES[props.which] })}
      onClick={jump}
    >
      <b class="pl-th-side" data-side={SIDES[props.which]}>
        {SIDES[props.which]}
      </b>
      {place()}
    </button>
  )
}

export function ComparisonView(props: { decks: Pair<Deck> }): JSX.Element {
  const [a, b] = props.decks
  const comparison = createMemo(() => compareTapes(a.overview(), b.overview()))
  const difference = () => {
    const result = comparison()
    return result.verdict === 'different' ? result : undefined
  }
  function verdict(): string {
    const result = comparison()
    return result.verdict === 'unknown' ? t('unknown', { facts: endingsText(result.endings, t) }) : t(result.verdict)
  }
  onCleanup(() => a.unmark())
  const totals = props.decks.map((deck) => createMemo(() => totalsOf(deck.overview())))
  return (
    <section class="pl-th-comparison" tabindex="0" aria-label={t('compare')}>
      <div class="pl-th-finding">
        <div class="pl-th-verdict">
          <strong role="status" data-verdict={comparison().verdict}>
            {verdict()}
          </strong>
          <For each={difference()?.sides} keyed={false}>
            {(side, which) => <Jump deck={props.decks[which]} which={which} side={side()} />}
          </For>
        </div>
        <Show when={difference()}>
          {(found) => (
            <>
              <Diff parts={wordDiff(a.overview(), b.overview(), found())} />
              <CauseView decks={props.decks} difference={found()} />
            </>
          )}
        </Show>
      </div>
      <table>
        <thead>
          <tr>
            <td />
            <For each={SIDES}>{(side) => <th scope="col">{side}</th>}</For>
          </tr>
        </thead>
        <tbody>
          <For each={FIGURES}>
            {([label, figure]) => (
              <tr>
                <th scope="row">{t(label)}</th>
                <For each={totals}>{(each) => <td>{figure(each())}</td>}</For>
              </tr>
            )}
          </For>
        </tbody>
      </table>
    </section>
  )
}
