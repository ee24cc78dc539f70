// What every view that can start a run shares.
import type { JSX } from '@solidjs/web'
import { For, Show } from 'solid-js'
import { replyNotes, type TurnNote } from '../../../src/core/endpoint/turn-notes.ts'
import { errorMessage } from '../../../src/core/error-message.ts'
import type { Settings } from '../../../src/core/request/playground/settings.ts'
import type { RunSummary } from '../../../src/features/playground/routes.ts'
import { Button, Icon, Notice, Placeholder } from '../../ui/controls.tsx'
import { PLAY } from '../../ui/icons.ts'
import { Notes } from '../../ui/notes.tsx'
import { describeField, SETTINGS_FIELDS } from './number-field.tsx'
import { onePress } from './presses.ts'
import { t } from './strings.ts'
import type { NumberFieldName, Workbench } from './workbench/workbench.ts'

const STOP = 'M4.5 4.5h7v7h-7z'
const IS_APPLE = /Mac|iP/.test(navigator.platform)
export const MOD_KEY = IS_APPLE ? '⌘' : 'Ctrl'

/** Starts an action with the settings of this moment, unless a run is under way or a field is wrong. */
export type Start = (action: (settings: Settings) => Promise<void>) => void

/** `fields` are the number fields that `settings` come from. Each is checked, whether it is on screen or not. */
export function createStart(
  workbench: Workbench,
  root: () => HTMLElement,
  settings: () => Settings,
  fields: NumberFieldName[] = SETTINGS_FIELDS,
): Start {
  let isStarting = false

  function refuse(field: NumberFieldName): void {
    const input = root().querySelector<HTMLInputElement>(`input[name="${field}"]`)
    input?.closest('details')?.setAttribute('open', '')
    if (input) return input.focus()
    const message = t('wrongSetting', { ...describeField(field), entry: workbench.wrongEntries()[field]! })
    workbench.attempt(() => Promise.reject(new Error(message)))
  }

  return (action) => {
    if (workbench.isBusy() || isStarting) return
    const wrong = fields.find((field) => workbench.wrongEntries()[field] !== undefined)
    if (wrong) return refuse(wrong)
    isStarting = true
    workbench.attempt(() => action(settings()).finally(() => (isStarting = false)))
  }
}

/** Mod+Enter runs from anywhere in `root`. With Shift it fills in at the cursor. */
export function runOnKeys({ buffer }: Workbench, root: HTMLElement, run: (at?: number) => void): void {
  function onKeyDown(event: KeyboardEvent): void {
    const hasMod = IS_APPLE ? event.metaKey : event.ctrlKey
    if (event.key !== 'Enter' || !hasMod || event.altKey || event.isComposing) return
    event.preventDefault()
    event.stopPropagation()
    if (!event.repeat) run(event.shiftKey ? buffer.state.selection.main.head : undefined)
  }
  root.addEventListener('keydown', onKeyDown, { capture: true })
}

/** One button for Run and Stop, so that the keyboard's focus stays on it. */
export function RunButton(props: { workbench: Workbench; onRun(): void }): JSX.Element {
  const { isBusy, buffer, attempt, actions } = props.workbench
  return (
    <Button
      variant="primary"
      class="pl-run"
      title={isBusy() ? t('stopHintButton') : `${MOD_KEY}+Enter`}
      disabled={!isBusy() && buffer.state.doc.length === 0}
      ref={(button) =>
        button.addEventListener('keydown', (event) => event.repeat && event.key === 'Enter' && event.preventDefault())
      }
      onClick={onePress(() => (isBusy() ? attempt(actions.stop) : props.onRun()))}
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

/** A run's notes and its samples'. A note that several samples have is listed once. */
function notesOf({ notes = [], samples, settings }: RunSummary): TurnNote[] {
  const replies = samples.flatMap((sample) => replyNotes(sample, settings.model))
  return [...notes, ...new Map(replies.map((note) => [JSON.stringify(note), note])).values()]
}

/** Errors and warnings, then the notes of the run under way, or else of the run that the document stands at. */
export function Problems(props: { workbench: Workbench }): JSX.Element {
  const { problem, runs, node, isBusy, draft, unreadable, isReconnected } = props.workbench
  const failure = () => (isBusy() ? undefined : runs.summary(node()?.run)?.samples[node()!.sample]?.error)
  const unsaved = () => (draft.error && !draft.isSaved ? errorMessage(draft.error) : undefined)
  const summary = () => runs.live()?.summary ?? runs.summary(node()?.run)
  /** One cause can fail an action, a run and a save alike. Its message is shown once. */
  const errors = () =>
    [...new Set([problem(), failure(), ...unreadable()].filter(Boolean).map(errorMessage))].filter(
      (message) => message !== unsaved(),
    )
  return (
    <>
      <For each={errors()}>{(message) => <Notice tone="error">{message}</Notice>}</For>
      <Show when={unsaved()}>{(reason) => <Notice tone="warn">{t('unsaved', { reason: reason() })}</Notice>}</Show>
      <Show when={isReconnected()}>
        <Notice tone="info">{t('reconnected')}</Notice>
      </Show>
      <Notes notes={summary() ? notesOf(summary()!) : []} />
    </>
  )
}
