// How one feature gets a link on the attempts that another shows, without either importing the other.
import { createSignal, onCleanup } from 'solid-js'
import type { AttemptNumbers } from '../../src/core/request/attempts.ts'

export interface AttemptAction {
  /** The switch of the feature that offers it. */
  id: string
  label(): string
  /** For a screen reader, which needs to hear which attempt is meant. */
  describe(attemptName: string): string
  open(target: AttemptNumbers & { sessionId: string }): void
}

const [attemptActions, setAttemptActions] = createSignal<AttemptAction[]>([])
export { attemptActions }

/** Offers an action on every attempt for as long as the current owner lives. */
export function addAttemptAction(action: AttemptAction): void {
  setAttemptActions((actions) => [...actions, action])
  onCleanup(() => setAttemptActions((actions) => actions.filter((other) => other !== action)))
}
