import { type Component, createEffect, createMemo, on, onCleanup, Show } from 'solid-js'
import { isRawMode } from '../../../src/features/suggest/routes.ts'
import type { Session } from '../../harness/session.ts'
import { addSessionView, type SessionView } from '../../harness/slots.tsx'
import { addStyles } from '../../ui/add-styles.ts'
import { addSettingsBlock } from '../../ui/settings-blocks.ts'
import { Buttons } from './buttons.tsx'
import { OfferView } from './offer-view.tsx'
import { saveOutcomes } from './outcome-store.ts'
import { createSessionState, type SuggestSessionState } from './session-state.ts'
import { SettingsBlock } from './settings-block.tsx'
import { settings } from './settings.ts'
import css from './suggest.css'

export function mountSuggest(): void {
  const seats = new Map<string, SuggestSessionState>()
  const retireAll = () => seats.forEach(({ cycle }) => cycle.restart(false))

  function seatOf(sessionId: string): SuggestSessionState {
    if (!seats.has(sessionId)) seats.set(sessionId, createSessionState(sessionId))
    return seats.get(sessionId)!
  }

  const seated =
    (View: Component<{ session: Session; seat: SuggestSessionState }>): SessionView =>
    ({ session }) => (
      <Show when={!isRawMode(session.mode())}>
        <View session={session} seat={seatOf(session.id)} />
      </Show>
    )

  // This is also how a browser learns that the history was forgotten in another.
  const forgottenAt = createMemo(() => settings().preferences.forgottenAt)
  createEffect(
    on(forgottenAt, () => {
      retireAll()
      saveOutcomes()
    }),
  )
  onCleanup(retireAll)

  addStyles(css)
  addSessionView('aboveComposer', 'suggest', seated(OfferView))
  addSessionView('composerRight', 'suggest', seated(Buttons))
  addSettingsBlock(SettingsBlock)
}
