import type { JSX } from '@solidjs/web'
import { createMemo, createSignal, For, Show } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import { DEFAULT_CALLS, MAX_CALLS } from '../../../src/core/trial/limits.ts'
import type { NamedOutcome } from '../../../src/core/trial/outcome.ts'
import type { RerunSubject } from '../../../src/features/rerun/routes.ts'
import { aria, Button } from '../../ui/controls.tsx'
import type { Planning } from './planning.ts'
import type { RerunResults } from './results.ts'
import { figure, t, variantName } from './strings.ts'
import { isChanged, type VariantEditor } from './variants.ts'

/** The foot of the dialog: what a press would spend and where, or why it cannot, beside Run. */
export function RunBar(props: {
  subject: RerunSubject
  editor: VariantEditor
  planning: Planning
  results: RerunResults
  /** Undefined while its form, or the field of calls, is not filled in rightly. */
  outcome: NamedOutcome | undefined
  calls: number | undefined
  onCalls(calls: number | undefined): void
}): JSX.Element {
  const [accepted, setAccepted] = createSignal<string[]>([])
  const variants = createMemo(() => props.editor.all().filter(isChanged))
  const total = () => (props.calls ?? 0) * (variants().length + 1)
  const hosts = createMemo(() => [...new Set(props.planning.toSend().flatMap(({ host }) => host ?? []))])
  const otherHosts = () => hosts().filter((host) => host !== props.subject.servedBy)
  const isRunning = () => props.results.shown()?.isRunning === true

  const obstacle = createMemo(() => {
    const refused = props.planning.toSend().find(({ problem }) => problem)
    if (props.planning.error()) return errorMessage(props.planning.error())
    if (props.planning.toSend().length === 0) return t('loading')
    if (refused) return `${variantName(refused)}: ${refused.problem}`
    if (!props.outcome) return t('noOutcome')
    if (!props.calls || total() > MAX_CALLS)
      return t('callsRule', { most: Math.floor(MAX_CALLS / (variants().length + 1)), cap: MAX_CALLS })
    return undefined
  })
  const canRun = () => !obstacle() && otherHosts().every((host) => accepted().includes(host))
  const cost = () => {
    const tokens = props.planning.toSend().reduce((sum, plan) => sum + plan.tokens * (props.calls ?? 0), 0)
    return t(total() === 1 ? 'planOne' : 'plan', { calls: total(), tokens: figure(tokens), hosts: hosts().join(', ') })
  }

  /** Run becomes Stop in the same place, so the second half of a double click must do nothing. */
  function onPress({ detail }: MouseEvent): void {
    if (detail > 1) return
    if (isRunning()) return props.results.stop()
    if (!canRun()) return
    props.results.start({
      variants: variants(),
      calls: props.calls!,
      outcome: props.outcome!,
      acceptedHosts: accepted(),
    })
  }
  const accept = (host: string, isAccepted: boolean) =>
    setAccepted((others) => (isAccepted ? [...others, host] : others.filter((each) => each !== host)))

  return (
    <div class="pl-rerun-foot">
      <For each={otherHosts()}>
        {(host) => (
          <label class="pl-notice" data-tone="warn">
            <input
              type="checkbox"
              checked={accepted().includes(host)}
              onChange={(event) => accept(host, event.currentTarget.checked)}
            />
            <span>
              {props.subject.servedBy
                ? t('otherHost', { host, served: props.subject.servedBy })
                : t('unknownHost', { host })}
            </span>
          </label>
        )}
      </For>
      <span class="pl-rerun-cost" role="status">
        {obstacle() ?? cost()}
      </span>
      <Show when={props.planning.error()}>
        <Button onClick={props.planning.reload}>{t('retry')}</Button>
      </Show>
      <label class="pl-rerun-line">
        {t('calls')}
        <input
          class="pl-input"
          type="number"
          required
          min="1"
          max={MAX_CALLS}
          value={DEFAULT_CALLS}
          aria-invalid={aria(!props.calls || total() > MAX_CALLS)}
          onInput={({ currentTarget }) =>
            props.onCalls(currentTarget.validity.valid ? currentTarget.valueAsNumber : undefined)
          }
        />
      </label>
      <Button variant="primary" aria-disabled={!isRunning() && !canRun()} onClick={onPress}>
        {t(isRunning() ? 'stop' : 'run')}
      </Button>
    </div>
  )
}
