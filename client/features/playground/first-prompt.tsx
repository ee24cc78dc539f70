import type { EditorView } from '@codemirror/view'
import type { JSX } from '@solidjs/web'
import { createEffect, createMemo, createSignal, onCleanup, onSettled, Show } from 'solid-js'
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
  /** The user has just picked this mode, and may have typed into dsh's composer before that. */
  wasPicked: boolean
}

const withoutWhitespace = (text: string): string => text.replace(/\s+/g, '')

/** The text that this page last put in a composer, which dsh may have carried to another workspace's session. */
let lastShared = { sessionId: '', text: '' }

/**
 * Runs `action` just after the current owner is disposed. React may remove the card before Solid has flushed the change
 * of the session that caused it, so a plain cleanup could read the old `blank` and `mode`.
 */
const afterRemoval = (action: () => void): void => void onCleanup(() => queueMicrotask(action))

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
function shareWithComposer({ buffer }: Workbench, session: Session, editor: () => EditorView): void {
  function share(): void {
    if (!session.blank()) return
    lastShared = { sessionId: session.id, text: buffer.document.text }
    session.setDraft(lastShared.text)
  }
  // The editor stays the active element when it is the window that loses the focus.
  function shareUnlessFocused(): void {
    if (document.activeElement !== editor().contentDOM) share()
  }
  const doc = createMemo(() => buffer.state.doc)
  createEffect(doc, shareUnlessFocused, { defer: true })
  onSettled(() => editor().contentDOM.addEventListener('blur', shareUnlessFocused))
  afterRemoval(() => {
    if (!session.blank()) session.setDraft('')
    else if (session.mode() !== PLAYGROUND_MODE) share()
  })
}

function Card(props: Props & { workbench: Workbench }): JSX.Element {
  const { workbench, session } = props
  const [showsSettings, setShowsSettings] = createSignal(false)
  let root!: HTMLDivElement
  let view!: EditorView
  const start = createStart(workbench, () => root, workbench.settings)
  const run = (at?: number) => start((settings) => workbench.actions.run(settings, at))
  onSettled(() => {
    takeFromComposer(workbench, props)
    runOnKeys(workbench, root, run)
    view.focus()
  })
  shareWithComposer(workbench, session, () => view)
  afterRemoval(() => {
    if (!session.blank() && !workbench.buffer.screen) holdKeys(workbench.buffer)
  })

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
        <Card session={props.session} wasPicked={props.wasPicked} workbench={workbench} />
      </WhenLoaded>
    </div>
  )
}
