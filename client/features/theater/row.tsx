import type { JSX } from '@solidjs/web'
import { createMemo, For, Show } from 'solid-js'
import { splitsPair } from '../../../src/core/text.ts'
import { formatDuration } from '../../../src/core/timeline/format.ts'
import { foldedLength, type StageItem } from '../../../src/core/timeline/rows.ts'
import type { Field, Match } from '../../../src/core/timeline/search.ts'
import type { TapeAttempt } from '../../../src/core/timeline/tape.ts'
import { aria } from '../../ui/controls.tsx'
import type { AttemptAction } from '../../ui/registry.ts'
import { captionOf, nameOf, opensAttempt } from './captions.ts'
import type { Deck } from './deck.ts'
import { attemptLabel, t } from './strings.ts'

export interface AttemptLink extends Pick<AttemptAction, 'label' | 'describe'> {
  open(attempt: TapeAttempt): void
}

/** The stretch of `text` from `from` up to `to`, with the part that lies in `mark` highlighted. */
function Marked(props: { text: string; from?: number; to?: number; mark?: Pick<Match, 'from' | 'to'> }): JSX.Element {
  return (
    <>
      {props.text.slice(props.from, props.mark?.from ?? props.to)}
      <Show when={props.mark}>
        {(span) => (
          <>
            <mark>{props.text.slice(span().from, span().to)}</mark>
            {props.text.slice(span().to, props.to)}
          </>
        )}
      </Show>
    </>
  )
}

function AttemptHeading(props: { attempt: TapeAttempt; mark?: Match; links?: AttemptLink[] }): JSX.Element {
  const wait = () => props.attempt.firstTokenMs
  return (
    <div class="pl-th-attempt">
      <span>
        {attemptLabel(props.attempt)}
        {props.attempt.model && ' · '}
        <Marked text={props.attempt.model} mark={props.mark} />
        {wait() !== null && ` · ${t('firstToken')} ${formatDuration(wait())}`}
      </span>
      <For each={props.links}>
        {(link) => (
          <button
            type="button"
            class="pl-th-link"
            aria-label={link.describe(attemptLabel(props.attempt))}
            onClick={() => link.open(props.attempt)}
          >
            {link.label()}
          </button>
        )}
      </For>
    </div>
  )
}

export function StageRow(props: { deck: Deck; row: StageItem; links?: AttemptLink[] }): JSX.Element {
  const { deck } = props
  const { cue: number, part } = props.row
  const cue = () => deck.tape().cues[number]
  const attempt = () => deck.tape().takes[cue().take]
  const from = createMemo(() => props.row.from)
  const to = createMemo(() => props.row.to - (splitsPair(cue().text, props.row.to) ? 1 : 0))
  const spotIn = (field: Field) =>
    deck.spot()?.cue === number && deck.spot()?.field === field ? deck.spot() : undefined
  const marked = createMemo(() => {
    const spot = spotIn('text')
    if (!spot) return undefined
    const span = { from: Math.max(spot.from, from()), to: Math.min(spot.to, to()) }
    return span.from < span.to || (spot.from === spot.to && span.from === span.to) ? span : undefined
  })
  const hasFailed = () => cue().index >= 0 && attempt().failedAtBeat >= 0 && deck.shown() > attempt().failedAtBeat
  const isWriting = () =>
    props.row.last && !cue().whole && deck.tape().beats.blocks[deck.shown() - 1] === number && deck.state() !== 'ended'
  const isFoldable = createMemo(() => foldedLength(cue()) < cue().text.length)
  const isUnfolded = () => deck.unfolded().has(number)

  return (
    <div class="pl-th-row" data-cue={number} data-part={part}>
      <Show when={part === 0 && opensAttempt(deck.tape(), number)}>
        <AttemptHeading attempt={attempt()} mark={spotIn('model')} links={props.links} />
      </Show>
      <div
        data-kind={cue().kind}
        data-sample={cue().sample || undefined}
        class={[
          'pl-th-cue',
          {
            'pl-th-first': part === 0,
            'pl-th-last': props.row.last,
            'pl-th-error': cue().isError,
            'pl-th-failed': hasFailed(),
            'pl-th-writing': isWriting(),
          },
        ]}
      >
        <Show when={part === 0 && captionOf(cue())}>
          <div class="pl-th-label">
            <span>
              <Marked text={captionOf(cue())} mark={spotIn('label')} />
            </span>
            <Show when={nameOf(cue())}>
              <b>
                <Marked text={nameOf(cue())} mark={spotIn('name')} />
              </b>
            </Show>
          </div>
        </Show>
        <div class="pl-th-text">
          <Marked text={cue().text} from={from()} to={to()} mark={marked()} />
        </div>
        <Show when={props.row.last && isFoldable()}>
          <button
            type="button"
            class="pl-th-link"
            aria-expanded={aria(isUnfolded())}
            onClick={() => deck.unfold(number, !isUnfolded())}
          >
            {isUnfolded() ? t('fold') : t('unfold', { count: cue().text.length.toLocaleString('en') })}
          </button>
        </Show>
      </div>
    </div>
  )
}
