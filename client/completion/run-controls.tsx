// What every view that can start a run shares.
import { createSignal, type JSX, Show } from 'solid-js'
import type { Settings } from '../../src/completion/playground/settings.ts'
import { errorMessage } from '../../src/error-message.ts'
import { Button, Icon, Notice, Placeholder } from '../ui/controls.tsx'
import { PLAY } from '../ui/icons.ts'
import { RunNotes } from './run-notes.tsx'
import { t } from './strings.ts'
import type { Workbench } from './workbench/workbench.ts'

const STOP = 'M4.5 4.5h7v7h-7z'
export const MOD_KEY = /Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl'

/** Starts an action with the settings of this moment, unless a run is under way or a field in `root` is wrong. */
export type Start = (action: (settings: Settings) => Promise<void>) => void

export function createStart(workbench: Workbench, root: () => HTMLElement, settings: () => Settings): Start {
  const [isStarting, setStarting] = createSignal(false)
  return (action) => {
    if (workbench.isBusy() || isStarting()) return
    const wrong = root().querySelector<HTMLInputElement>('input:invalid')
    if (wrong) {
      wrong.closest('details')?.setAttribute('open', '')
      return wrong.focus()
    }
    setStarting(true)
    workbench.attempt(() => action(settings()).finally(() => setStarting(false)))
  }
}

/** One button for both, so that the keyboard's focus stays on it. */
export function RunButton(props: { workbench: Workbench; onRun(): void }): JSX.Element {
  const { isBusy, buffer, attempt, actions } = props.workbench
  return (
    <Button
      variant="primary"
      class="pl-run"
      title={isBusy() ? t('stopHintButton') : `${MOD_KEY}+Enter`}
      disabled={!isBusy() && buffer.state.doc.length === 0}
      onClick={() => (isBusy() ? attempt(actions.stop) : props.onRun())}
    >
      <Icon path={isBusy() ? STOP : PLAY} filled />
      {t(isBusy() ? 'stop' : 'run')}
    </Button>
  )
}

/** Shows its children once the saved document is here, so that nothing is typed over it. */
export function WhenLoaded(props: { workbench: Workbench; children: JSX.Element }): JSX.Element {
  const { draft, problem } = props.workbench
  return (
    <Show
      when={draft.isLoaded}
      fallback={
        <Placeholder title={t(problem() ? 'loadFailed' : 'loading')}>
          {problem() ? errorMessage(problem()) : undefined}
        </Placeholder>
      }
    >
      {props.children}
    </Show>
  )
}

export function Problems(props: { workbench: Workbench }): JSX.Element {
  const { problem, runs, node, isBusy } = props.workbench
  const failure = () => (isBusy() ? undefined : runs.summary(node()?.run)?.samples[node()!.sample]?.error)
  return (
    <>
      <Show when={problem() ?? failure()}>{(error) => <Notice tone="error">{errorMessage(error())}</Notice>}</Show>
      <RunNotes workbench={props.workbench} />
    </>
  )
}
