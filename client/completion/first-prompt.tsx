import type { EditorView } from '@codemirror/view'
import { createEffect, createMemo, createSignal, type JSX, on, onCleanup, onMount, Show } from 'solid-js'
import type { Session } from '../harness/session.ts'
import { Button } from '../ui/controls.tsx'
import { Editor } from './editor/editor.tsx'
import { OpenFileButton } from './file-buttons.tsx'
import { createStart, Problems, RunButton, WhenLoaded } from './run-controls.tsx'
import { SettingsFields } from './settings-form.tsx'
import { destinationOf } from './status-line.tsx'
import { t } from './strings.ts'
import { useWorkbench, type Workbench } from './workbench/workbench.ts'

const withoutWhitespace = (text: string): string => text.replace(/\s+/g, '')

/** dsh carries its own composer's text across a change of mode or workspace, so ours is kept in there too. */
function shareWithComposer({ buffer, actions, attempt }: Workbench, session: Session): void {
  const carried = session.input()?.draft ?? ''
  // The composer may have changed the whitespace of its copy, and then ours is the exact one.
  if (carried && withoutWhitespace(carried) !== withoutWhitespace(buffer.document.text))
    attempt(() => actions.open(carried))
  const doc = createMemo(() => buffer.state.doc)
  createEffect(on(doc, (text) => session.blank() && session.setDraft(text.toString()), { defer: carried !== '' }))
  onCleanup(() => session.blank() || session.setDraft(''))
}

function Card(props: { workbench: Workbench; session: Session }): JSX.Element {
  const { workbench } = props
  const [showsSettings, setShowsSettings] = createSignal(false)
  let root!: HTMLDivElement
  let view!: EditorView
  const start = createStart(workbench, () => root, workbench.settings)
  const run = (at?: number) => start((settings) => workbench.actions.run(settings, at))
  onMount(() => {
    shareWithComposer(workbench, props.session)
    view.focus()
  })

  return (
    <div ref={root}>
      <Editor ref={(editor) => (view = editor)} workbench={workbench} shaded={false} onRun={run} onBranch={() => {}} />
      <Show when={showsSettings()}>
        <SettingsFields workbench={workbench} />
      </Show>
      <Problems workbench={workbench} />
      <div class="pl-toolbar">
        <OpenFileButton workbench={workbench} />
        <Button aria-expanded={showsSettings()} onClick={() => setShowsSettings(!showsSettings())}>
          {t('settings')}
        </Button>
        <span class="pl-spacer" />
        <span class="pl-muted">{destinationOf({ settings: workbench.settings() })}</span>
        <RunButton workbench={workbench} onRun={run} />
      </div>
    </div>
  )
}

/** A blank session has no tabs, so the editor stands in place of dsh's composer, below its mode and workspace pickers. */
export function FirstPrompt(props: { session: Session }): JSX.Element {
  const workbench = useWorkbench(props.session)
  return (
    <div class="pl-first-prompt">
      <WhenLoaded workbench={workbench}>
        <Card workbench={workbench} session={props.session} />
      </WhenLoaded>
    </div>
  )
}
