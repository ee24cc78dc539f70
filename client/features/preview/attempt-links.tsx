import type { JSX } from '@solidjs/web'
import { For } from 'solid-js'
import type { AttemptNumbers } from '../../../src/core/request/attempts.ts'
import { Button } from '../../ui/controls.tsx'
import { type AttemptAction, attemptActionsIn } from '../../ui/registry.ts'
import { closeRequestPreview } from './open.ts'
import { placeName } from './strings.ts'

/** A button for each view that can show an attempt, but for the one named by `except`. */
export function AttemptLinks(props: { sessionId: string; attempt: AttemptNumbers; except?: string }): JSX.Element {
  function open(action: AttemptAction): void {
    const { turn, step, attempt } = props.attempt
    const target = { sessionId: props.sessionId, turn, step, attempt }
    if (action.selectsTab) closeRequestPreview()
    action.open(target)
  }
  return (
    <For each={attemptActionsIn(props.sessionId, props.except)}>
      {(action) => (
        <Button variant="outline" aria-label={action.describe(placeName(props.attempt))} onClick={() => open(action)}>
          {action.label()}
        </Button>
      )}
    </For>
  )
}
