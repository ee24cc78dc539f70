import { createMemo, createResource, For, Index, type JSX, Show } from 'solid-js'
import { errorMessage } from '../../src/error-message.ts'
import { causeOfParting, type RequestDifference } from '../../src/frame/difference.ts'
import { splitsPair } from '../../src/text.ts'
import { compareTapes, type Difference, partingTakes } from '../../src/theater/compare.ts'
import { characterNumber, formatDuration, formatNumber } from '../../src/theater/format.ts'
import { totalsOf, type Totals } from '../../src/theater/stats.ts'
import { wordDiff } from '../../src/theater/word-diff.ts'
import { isOn } from '../harness/status.ts'
import type { Deck } from './deck.ts'
import { setShowsReasoning, setShowsTools } from './settings.ts'
import { cueLabel, t, takeLabel } from './strings.ts'

export const SIDES = ['A', 'B']
const SECTIONS = {
  settings: 'inSettings',
  system: 'inSystem',
  tools: 'inTool',
  messages: 'inMessage',
  prompt: 'inPrompt',
} as const
const FIGURES = [
  ['duration', (totals: Totals) => formatDuration(totals.durationMs)],
  ['firstToken', (totals: Totals) => formatDuration(totals.firstTokenMs)],
  ['tokensPerSecond', (totals: Totals) => formatNumber(totals.tokensPerSecond)],
  ['stall', (totals: Totals) => formatDuration(totals.stalls[0]?.stallMs ?? null)],
  ['inTools', (totals: Totals) => formatDuration(totals.toolMs)],
] as const

type Pair = [Deck, Deck]

function Jump(props: { deck: Deck; which: number; side: Difference['sides'][0] }): JSX.Element {
  function place(): string {
    if (!props.side) return t('ended')
    const { cues, takes } = props.deck.overview()
    const cue = cues[props.side.cue]
    const where = cue.kind === 'prompt' || cue.take < 0 ? t('turn', { turn: cue.turn }) : takeLabel(takes[cue.take])
    return t('place', { place: where, kind: cueLabel(cue), number: characterNumber(cue.text, props.side.offset) })
  }
  function jump(): void {
    const { side, deck } = props
    if (!side) return deck.jump((player) => player.toEnd())
    const { kind, text } = deck.tape().cues[side.cue]
    if (kind === 'reasoning') setShowsReasoning(true)
    if (kind === 'call' || kind === 'result') setShowsTools(true)
    const to = Math.min(text.length, side.offset + (splitsPair(text, side.offset + 1) ? 2 : 1))
    deck.jump((player) => player.showBeat(side.beat), { cue: side.cue, from: side.offset, to })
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

/** Says whether the model was asked something else, or only answered differently. */
function Cause(props: { decks: Pair; difference: Difference }): JSX.Element {
  const [a, b] = props.decks
  const takes = createMemo(() => partingTakes(a.overview(), b.overview(), props.difference), undefined, {
    equals: (before, after) => String(before) === String(after),
  })
  const [explanation] = createResource(
    takes,
    async ([left, right]): Promise<{ text: string; request?: RequestDifference }> => {
      try {
        const { cause, request } = causeOfParting(...(await Promise.all([a.attempt!(left), b.attempt!(right)])))
        if (!request) return { text: t(cause === 'unknown' ? 'causeUnknown' : 'sampling') }
        const where = t(SECTIONS[request.section], { name: request.name, number: request.number ?? '' })
        return { text: t('requests', { where }), request }
      } catch (error) {
        return { text: t('causeFailed', { reason: errorMessage(error) }) }
      }
    },
  )
  return (
    <Show when={takes() && explanation()}>
      {(found) => (
        <div class="pl-th-cause">
          {found().text}
          <Show when={found().request}>
            {(request) => (
              <div class="pl-th-diff">
                <del>{request().a}</del>
                {'\n'}
                <ins>{request().b}</ins>
              </div>
            )}
          </Show>
        </div>
      )}
    </Show>
  )
}

export function Comparison(props: { decks: Pair }): JSX.Element {
  const [a, b] = props.decks
  const comparison = createMemo(() => compareTapes(a.overview(), b.overview()))
  const difference = () => {
    const result = comparison()
    return result.verdict === 'different' ? result : undefined
  }
  const totals = props.decks.map((deck) => createMemo(() => totalsOf(deck.overview())))
  return (
    <section class="pl-th-comparison" tabindex="0" aria-label={t('compare')}>
      <div class="pl-th-finding">
        <div class="pl-th-verdict">
          <strong role="status" data-verdict={comparison().verdict}>
            {t(comparison().verdict)}
          </strong>
          <Index each={difference()?.sides}>
            {(side, which) => <Jump deck={props.decks[which]} which={which} side={side()} />}
          </Index>
        </div>
        <Show when={difference()}>
          {(found) => (
            <>
              <div class="pl-th-diff">
                <For each={wordDiff(a.overview(), b.overview(), found())}>
                  {({ side, text }) => (side === 'both' ? text : side === 'a' ? <del>{text}</del> : <ins>{text}</ins>)}
                </For>
              </div>
              <Show when={isOn('preview')}>
                <Cause decks={props.decks} difference={found()} />
              </Show>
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
