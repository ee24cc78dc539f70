import { createSignal } from 'solid-js'
import { type ComposerEditor, focusEditor } from '../../harness/composer.ts'
import type { Session } from '../../harness/session.ts'
import { createCycle } from './cycle.ts'

export type SuggestSessionState = ReturnType<typeof createSessionState>

/** What a session's two views share. dsh unmounts them on every session switch, and this stays. */
export function createSessionState(sessionId: string) {
  const cycle = createCycle(sessionId)
  const [editor, setEditor] = createSignal<ComposerEditor>()
  /** The offer's text while it is drawn in the editor. */
  const [ghost, setGhost] = createSignal<string | undefined>(undefined, { ownedWrite: true })
  const focus = () => focusEditor(sessionId, editor())
  return {
    cycle,
    editor,
    setEditor,
    ghost,
    setGhost,
    ask(session: Session): void {
      focus()
      void cycle.ask(session)
    },
    accept(session: Session): void {
      cycle.accept(session, 'all')
      focus()
    },
    dismiss(session: Session): void {
      cycle.dismiss(session)
      focus()
    },
  }
}
