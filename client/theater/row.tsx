import { createMemo, type JSX, Show } from 'solid-js'
import { splitsPair } from '../../src/text.ts'
import { formatDuration } from '../../src/theater/format.ts'
import { foldedLength, type Row } from '../../src/theater/rows.ts'
import { type Take, type Tape } from '../../src/theater/tape.ts'
import type { Deck } from './deck.ts'
import { isShown } from './settings.ts'
import { cueLabel, t, takeLabel } from './strings.ts'

export type OpenRequest = (take: Take) => void

/** Whether a cue is the first thing on the stage that its model call wrote. */
function opensTake({ cues, takes }: Tape, number: number): boolean {
  const { take, index, firstBeat } = cues[number]
  if (index < 0 && takes[take]?.failedAtBeat !== firstBeat) return false
  for (let earlier = number - 1; cues[earlier]?.take === take; earlier--) {
    if (cues[earlier].index >= 0 && cues[earlier].text !== '' && isShown(cues[earlier])) return false
  }
  return true
}

function TakeHeading(props: { take: Take; openRequest?: OpenRequest }): JSX.Element {
  const details = () => {
    const { model, firstTokenMs } = props.take
    const wait = firstTokenMs !== null && `${t('firstToken')} ${formatDuration(firstTokenMs)}`
    return [takeLabel(props.take), model, wait].filter(Boolean).join(' · ')
  }
  return (
    <div class="pl-th-take">
      <span>{details()}</span>
      <Show when={props.openRequest}>
        <button
          type="button"
          class="pl-th-link"
          aria-label={t('openRequest', { step: takeLabel(props.take) })}
          onClick={() => props.openRequest?.(props.take)}
        >
          {t('request')}
        </button>
      </Show>
    </div>
  )
}

export function StageRow(props: { deck: Deck; row: Row; openRequest?: OpenRequest }): JSX.Element {
  const { deck } = props
  const { cue: number, part } = props.row
  const cue = () => deck.tape().cues[number]
  const take = () => deck.tape().takes[cue().take]
  const from = createMemo(() => props.row.from)
  const to = createMemo(() => props.row.to - (splitsPair(cue().text, props.row.to) ? 1 : 0))
  const marked = createMemo(() => {
    const spot = deck.spot()
    if (spot?.cue !== number) return undefined
    const span = { from: Math.max(spot.from, from()), to: Math.min(spot.to, to()) }
    return span.from < span.to || (spot.from === spot.to && span.from === span.to) ? span : undefined
  })
  const hasFailed = () => cue().index >= 0 && take().failedAtBeat >= 0 && deck.shown() > take().failedAtBeat
  const isWriting = () =>
    props.row.last && !cue().whole && deck.tape().beats.blocks[deck.shown() - 1] === number && deck.state() !== 'ended'
  const isFoldable = createMemo(() => foldedLength(cue()) < cue().text.length)
  const isUnfolded = () => deck.unfolded().has(number)
  const hasLabel = part === 0 && cue().kind !== 'text' && cue().kind !== 'prompt'

  return (
    <div class="pl-th-row" data-cue={number} data-part={part}>
      <Show when={part === 0 && opensTake(deck.tape(), number)}>
        <TakeHeading take={take()} openRequest={props.openRequest} />
      </Show>
      <div
        class="pl-th-cue"
        data-kind={cue().kind}
        classList={{
          'pl-th-first': part === 0,
          'pl-th-last': props.row.last,
          'pl-th-error': cue().isError,
          'pl-th-failed': hasFailed(),
          'pl-th-writing': isWriting(),
        }}
      >
        <Show when={hasLabel}>
          <div class="pl-th-label">
            {cueLabel(cue())}
            <Show when={cue().kind !== 'note' && cue().name}>
              <b>{cue().name}</b>
            </Show>
          </div>
        </Show>
        <div class="pl-th-text">
          {cue().text.slice(from(), marked()?.from ?? to())}
          <Show when={marked()}>
            {(span) => (
              <>
                <mark>{cue().text.slice(span().from, span().to)}</mark>
                {cue().text.slice(span().to, to())}
              </>
            )}
          </Show>
        </div>
        <Show when={props.row.last && isFoldable()}>
          <button
            type="button"
            class="pl-th-link"
            aria-expanded={isUnfolded()}
            onClick={() => deck.unfold(number, !isUnfolded())}
          >
            {isUnfolded() ? t('fold') : t('unfold', { count: cue().text.length.toLocaleString('en') })}
          </button>
        </Show>
      </div>
    </div>
  )
}
