import { type Component, createEffect, createMemo, onCleanup, Show } from 'solid-js'
import { isRawMode } from '../../../src/features/suggest/routes.ts'
import type { Session } from '../../harness/session.ts'
import { addSessionView, type SessionView } from '../../harness/slots.tsx'
import { addStyles } from '../../ui/add-styles.ts'
import { addSettingsBlock } from '../../ui/registry.ts'
import { Buttons } from './buttons.tsx'
import { OfferView } from './offer-view.tsx'
import { saveOutcomes } from './outcome-store.ts'
import { createSessionState, type SuggestSessionState } from './session-state.ts'
import { SettingsBlock } from './settings-block.tsx'
import { settings } from './settings.ts'
import css from './suggest.css'

export function mountSuggest(): void {
  const states = new Map<string, SuggestSessionState>()
  const retireAll = () => states.forEach(({ cycle }) => cycle.restart(false))

  function stateOf(sessionId: string): SuggestSessionState {
    if (!states.has(sessionId)) states.set(sessionId, createSessionState(sessionId))
    return states.get(sessionId)!
  }

  const withState =
    (View: Component<{ session: Session; state: SuggestSessionState }>): SessionView =>
    ({ session }) => (
      <Show when={!isRawMode(session.mode())}>
        <View session={session} state={stateOf(session.id)} />
      </Show>
    )

  // "Forget my history" may have been pressed in another browser, so each clears its own outcomes when that time changes.
  const forgottenAt = createMemo(() => settings().preferences.forgottenAt)
  createEffect(forgottenAt, () => {
    retireAll()
    saveOutcomes()
  })
  onCleanup(retireAll)

  addStyles(css)
  addSessionView('aboveComposer', 'suggest', withState(OfferView))
  addSessionView('composerRight', 'suggest', withState(Buttons))
  addSettingsBlock(SettingsBlock)
}
