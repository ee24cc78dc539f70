import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import { displayToken } from '../../../src/core/tokens/display.ts'
import type { Candidate } from '../../../src/core/tokens/table.ts'
import { leftoverMass } from '../../../src/features/playground/positions.ts'
import { aria } from '../../ui/controls.tsx'
import { onePress } from './presses.ts'
import { formatProbability } from './probability.ts'
import { t } from './strings.ts'

interface BarsProps {
  candidates: Candidate[]
  /** Each bar's element id is this, a hyphen and its rank. */
  id: string
  /** The rank that the keyboard is on. */
  active?: number
  onChoose(candidate: Candidate): void
}

const barWidth = (probability: number): JSX.CSSProperties => ({ '--share': `${(probability || 0) * 100}%` })

/** One position's candidates as options of a list box, and the probability that is left for all others. */
export function CandidateBars(props: BarsProps): JSX.Element {
  const leftover = () => leftoverMass(props.candidates)
  return (
    <>
      <For each={props.candidates} keyed={false}>
        {(candidate, rank) => (
          <div
            class="pl-bar"
            role="option"
            id={`${props.id}-${rank}`}
            aria-selected={aria(rank === props.active)}
            aria-disabled={aria(!candidate().insertable)}
            data-sampled={candidate().sampled ? '' : undefined}
            style={barWidth(Math.exp(candidate().logprob))}
            title={t(!candidate().insertable ? 'notInsertable' : candidate().sampled ? 'sampledToken' : 'branchHere', {
              token: displayToken(candidate().token),
            })}
            onClick={onePress(() => candidate().insertable && props.onChoose(candidate()))}
          >
            <bdi>{displayToken(candidate().token)}</bdi>
            {formatProbability(Math.exp(candidate().logprob))}
          </div>
        )}
      </For>
      <Show when={!Number.isNaN(leftover())}>
        <div
          class="pl-bar"
          data-leftover=""
          role="option"
          aria-selected="false"
          aria-disabled="true"
          style={barWidth(leftover())}
        >
          <bdi>{t('leftover')}</bdi>
          {formatProbability(leftover())}
        </div>
      </Show>
    </>
  )
}
