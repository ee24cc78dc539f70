import type { JSX } from '@solidjs/web'
import { createMemo, For, Show } from 'solid-js'
import type { ModelAnswer } from '../../../src/core/endpoint/answer.ts'
import { meetsOutcome, type NamedOutcome } from '../../../src/core/trial/outcome.ts'
import { type RateDifference, rateInterval } from '../../../src/core/trial/statistics.ts'
import { countFailures, groupAnswers, type Tally, type TrialSample } from '../../../src/core/trial/tally.ts'
import type { RerunVariant } from '../../../src/features/rerun/routes.ts'
import { Button } from '../../ui/controls.tsx'
import { AnswerGroupView } from './answer-group.tsx'
import { t, variantName } from './strings.ts'

const percent = (rate: number): string => `${Math.round(rate * 100)}%`

function describeChanges({ edits, settings }: RerunVariant): string {
  const partsWith = (kind: string) => new Set(edits.filter((edit) => edit.kind === kind).map(({ part }) => part)).size
  const [edited, dropped] = [partsWith('splice'), partsWith('drop')]
  const { provider, model, effort, temperature } = settings
  const changes = [
    edited > 0 && t('editedParts', { count: edited }),
    dropped > 0 && t('droppedParts', { count: dropped }),
    provider,
    model,
    effort && `${t('effort')} ${effort}`,
    temperature !== undefined && `${t('temperature')} ${temperature}`,
  ]
  return changes.filter(Boolean).join(' · ')
}

/** The count, and on a scale from 0 to 100% the rate that was seen inside its interval. */
function Rate(props: { tally: Tally }): JSX.Element {
  const interval = () => rateInterval(props.tally)
  return (
    <div class="pl-rerun-rate">
      <strong>{t('rate', { matched: props.tally.matched, answered: props.tally.answered })}</strong>
      <span class="pl-rerun-scale" aria-hidden="true">
        <span style={{ left: percent(interval()[0]), right: percent(1 - interval()[1]) }} />
        <i style={{ left: percent(props.tally.matched / props.tally.answered) }} />
      </span>
      <span class="pl-muted">{t('interval', { low: percent(interval()[0]), high: percent(interval()[1]) })}</span>
    </div>
  )
}

export function VariantResult(props: {
  variant: RerunVariant
  samples: TrialSample[]
  arriving: string[]
  tally: Tally
  /** From the original. */
  difference: RateDifference | undefined
  outcome: NamedOutcome
  recordedDeed: string
  onEdit(): void
  onSaveCheck(): void
}): JSX.Element {
  const groups = createMemo(() => groupAnswers(props.samples))
  const matched = (answers: ModelAnswer[]) => answers.filter((answer) => meetsOutcome(answer, props.outcome)).length
  const pText = ({ pValue }: RateDifference) => (pValue < 0.001 ? 'p < 0.001' : `p = ${pValue.toFixed(3)}`)
  return (
    <section class="pl-rerun-variant" aria-label={variantName(props.variant)}>
      <div class="pl-rerun-line">
        <h3>{variantName(props.variant)}</h3>
        <span class="pl-rerun-excerpt" title={describeChanges(props.variant)}>
          {describeChanges(props.variant)}
        </span>
        <Show when={props.variant.name}>
          <Button onClick={() => props.onEdit()}>{t('showEdits')}</Button>
        </Show>
        <Button
          title={t('saveCheckHint')}
          disabled={props.tally.answered === 0}
          onClick={({ detail }) => detail < 2 && props.onSaveCheck()}
        >
          {t('saveCheck')}
        </Button>
      </div>
      <Show when={props.tally.answered > 0} fallback={<p class="pl-muted">{t('noAnswer')}</p>}>
        <Rate tally={props.tally} />
      </Show>
      <Show when={props.difference}>
        {(difference) => (
          <p class="pl-rerun-verdict" data-real={difference().isReal}>
            {t(difference().isReal ? 'real' : 'notReal', { p: pText(difference()) })}
          </p>
        )}
      </Show>
      <For each={groups()} keyed={(group) => group.key}>
        {(group) => (
          <AnswerGroupView
            deed={group().key}
            answers={group().answers}
            matched={matched(group().answers)}
            isRecorded={group().key === props.recordedDeed}
          />
        )}
      </For>
      <For each={props.arriving} keyed={false}>
        {(text) => (
          <p class="pl-rerun-arriving">
            <span>{text()}</span>
          </p>
        )}
      </For>
      <For each={countFailures(props.samples)} keyed={false}>
        {(failure) => <p class="pl-rerun-failure">{t('failedCalls', { ...failure() })}</p>}
      </For>
    </section>
  )
}
