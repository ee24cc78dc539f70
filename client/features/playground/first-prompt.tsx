import type { EditorView } from '@codemirror/view'
import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, on, onCleanup, onSettled, Show } from 'solid-js'
import { PLAYGROUND_MODE } from '../../../src/core/ids.ts'
import type { Session } from '../../harness/session.ts'
import { Button } from '../../ui/controls.tsx'
import { Editor } from './editor/editor.tsx'
import { holdKeys } from './editor/keys.ts'
import { OpenFileButton } from './file-buttons.tsx'
import { createStart, Problems, RunButton, runOnKeys, WhenLoaded } from './run-controls.tsx'
import { SetAsideList, SetAsideNotices } from './set-aside.tsx'
import { SettingsFields } from './settings-form.tsx'
import { destinationOf } from './status-line.tsx'
import { t } from './strings.ts'
import { useWorkbench, type Workbench } from './workbench/workbench.ts'

interface Props {
  session: Session
  /** The session was in another mode a moment ago, so its composer was in the user's hands. */
  wasPicked: boolean
}

const withoutWhitespace = (text: string): string => text.replace(/\s+/g, '')

/** The text that this page last put in a composer, which dsh may have carried to another workspace's session. */
let lastShared = { sessionId: '', text: '' }

/** Opens what dsh's composer holds, unless that is only an earlier copy of this document. */
function takeFromComposer({ buffer, draft, actions, attempt }: Workbench, { session, wasPicked }: Props): void {
  const carried = session.input()?.draft ?? ''
  // The composer may have changed the whitespace of its copy, and then ours is the exact one.
  const isCopyOf = (text: string) => withoutWhitespace(carried) === withoutWhitespace(text)
  const { text } = buffer.document
  const isNews =
    (text === '' && draft.isNew) || wasPicked || (lastShared.sessionId !== session.id && isCopyOf(lastShared.text))
  if (carried && isNews && !isCopyOf(text)) attempt(() => actions.open(carried))
}

/**
 * dsh carries its own composer's text across a change of mode or workspace, so ours is put in there too. That waits until
 * the focus leaves the editor, because dsh 0.1.5 moves the selection into its hidden composer on every write.
 */
function shareWithComposer({ buffer }: Workbench, session: Session, view: EditorView): void {
  function share(): void {
    if (!session.blank()) return
    lastShared = { sessionId: session.id, text: buffer.document.text }
    session.setDraft(lastShared.text)
  }
  const doc = createMemo(() => buffer.state.doc)
  createEffect(on(doc, () => document.activeElement === view.contentDOM || share(), { defer: true }))
  // The editor stays the active element when it is the window that loses the focus.
  view.contentDOM.addEventListener('blur', () => document.activeElement === view.contentDOM || share())
  onCleanup(() => (session.blank() ? session.mode() === PLAYGROUND_MODE || share() : session.setDraft('')))
}

function Card(props: Props & { workbench: Workbench }): JSX.Element {
  const { workbench } = props
  const [showsSettings, setShowsSettings] = createSignal(false)
  let root!: HTMLDivElement
  let view!: EditorView
  const start = createStart(workbench, () => root, workbench.settings)
  const run = (at?: number) => start((settings) => workbench.actions.run(settings, at))
  onSettled(() => {
    takeFromComposer(workbench, props)
    shareWithComposer(workbench, props.session, view)
    runOnKeys(workbench, root, run)
    view.focus()
  })
  onCleanup(() => props.session.blank() || holdKeys(workbench.buffer))

  return (
    <div ref={root}>
      <Editor ref={(editor) => (view = editor)} workbench={workbench} shaded={false} onBranch={() => {}} />
      <Show when={showsSettings()}>
        <SettingsFields workbench={workbench} />
      </Show>
      <Problems workbench={workbench} />
      <SetAsideNotices workbench={workbench} />
      <SetAsideList workbench={workbench} />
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
export function FirstPrompt(props: Props): JSX.Element {
  const workbench = useWorkbench(props.session)
  return (
    <div class="pl-first-prompt">
      <WhenLoaded workbench={workbench}>
        <Card {...props} workbench={workbench} />
      </WhenLoaded>
    </div>
  )
}
