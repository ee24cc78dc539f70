import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, Show } from 'solid-js'
import { errorMessage } from '../../../../src/core/error-message.ts'
import { DEFAULT_MAX_CALLS, MAX_CALLS } from '../../../../src/core/trial/limits.ts'
import type { NamedOutcome } from '../../../../src/core/trial/outcome.ts'
import type { RerunSubject } from '../../../../src/features/rerun/routes.ts'
import type { SearchPlan, SearchView } from '../../../../src/features/rerun/why/routes.ts'
import type { Latest } from '../../../api/latest.ts'
import { aria, Button } from '../../../ui/controls.tsx'
import { createHostConsent } from '../host-consent.tsx'
import { figure, t as rerunWords } from '../strings.ts'
import type { AttemptSearches } from './searches.ts'
import { t } from './strings.ts'

/** The foot of the dialog: what a press would spend and where, or why it cannot, beside the button. */
export function SearchBar(props: {
  subject: RerunSubject
  searches: AttemptSearches
  shown: SearchView | undefined
  plan: Latest<SearchPlan>
  outcome: NamedOutcome | undefined
}): JSX.Element {
  const [maxCalls, setMaxCalls] = createSignal<number | undefined>(DEFAULT_MAX_CALLS)
  const isFinished = () => props.shown?.report !== undefined && !props.shown.report.halted
  const consent = createHostConsent(
    () => props.subject.servedBy,
    () => (props.plan.value() && !isFinished() ? [props.plan.value()!.host] : []),
  )

  const obstacle = createMemo(() => {
    if (isFinished()) return t('finished')
    if (!props.outcome) return rerunWords('noOutcome')
    if (props.plan.error()) return errorMessage(props.plan.error())
    if (!props.plan.value() || !props.searches.all()) return rerunWords('loading')
    return maxCalls() ? undefined : t('capRule', { most: MAX_CALLS })
  })
  const canStart = () => !obstacle() && consent.isGiven()
  function cost(): string {
    const { calls, tokensPerCall, inputTokens, host } = props.plan.value()!
    const values = { least: calls[0], most: calls[1], tokens: figure(tokensPerCall), total: figure(inputTokens), host }
    return t(props.shown?.report ? 'planMore' : 'plan', values)
  }

  /** The button becomes Stop in the same place, so the second half of a double click must do nothing. */
  function onPress({ detail }: MouseEvent): void {
    if (detail > 1) return
    if (props.searches.running()) return props.searches.stop()
    if (canStart())
      props.searches.start({ outcome: props.outcome!, maxCalls: maxCalls()!, acceptedHosts: consent.accepted() })
  }
  const label = () =>
    props.searches.running() ? rerunWords('stop') : t(props.shown?.report?.halted ? 'goOn' : 'start')

  return (
    <div class="pl-rerun-foot">
      <consent.Boxes />
      <span class="pl-rerun-cost">{obstacle() ?? cost()}</span>
      <Show when={props.plan.error()}>
        <Button onClick={props.plan.reload}>{rerunWords('retry')}</Button>
      </Show>
      <label class="pl-rerun-line">
        {t('cap')}
        <input
          class="pl-input"
          type="number"
          required
          min="1"
          max={MAX_CALLS}
          value={DEFAULT_MAX_CALLS}
          disabled={props.searches.running() !== undefined}
          aria-invalid={aria(!maxCalls())}
          onInput={({ currentTarget }) =>
            setMaxCalls(currentTarget.validity.valid ? currentTarget.valueAsNumber : undefined)
          }
        />
      </label>
      <Button variant="primary" aria-disabled={!props.searches.running() && !canStart()} onClick={onPress}>
        {label()}
      </Button>
    </div>
  )
}
