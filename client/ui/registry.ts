// Where one feature shows in another's view, it registers here, so that neither imports the other.
import { type Accessor, type Component, createSignal, onCleanup } from 'solid-js'
import type { AttemptNumbers } from '../../src/core/request/attempts.ts'

/** A list, and the function that adds an entry to it for as long as the current owner lives. */
function createRegistry<Entry>(): [entries: Accessor<Entry[]>, add: (entry: Entry) => void] {
  const [entries, setEntries] = createSignal<Entry[]>([], { ownedWrite: true })
  function add(entry: Entry): void {
    setEntries((others) => [...others, entry])
    onCleanup(() => setEntries((all) => all.filter((other) => other !== entry)))
  }
  return [entries, add]
}

/** A feature's own part of Settings → Prompt Lab. */
export const [settingsBlocks, addSettingsBlock] = createRegistry<Component>()

export interface AttemptAction {
  /** The switch of the feature that offers it. */
  id: string
  /** The one session whose attempts it can open. Without it, any. */
  sessionId?: string
  /** It opens one of the session's tabs, so a dialog that offers it has to close. */
  selectsTab?: boolean
  label(): string
  /** For a screen reader, which needs to hear which attempt is meant. */
  describe(attemptName: string): string
  open(target: AttemptNumbers & { sessionId: string }): void
}

const [attemptActions, addAttemptAction] = createRegistry<AttemptAction>()
export { addAttemptAction }

/** The links that a view shows on every attempt of a session. `except` is the id of the view's own. */
export const attemptActionsIn = (sessionId: string, except?: string): AttemptAction[] =>
  attemptActions().filter((action) => action.id !== except && (action.sessionId ?? sessionId) === sessionId)
