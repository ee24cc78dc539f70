import { Show } from 'solid-js'
import { addStyles } from '../ui/add-styles.ts'
import { addSessionView, type SessionView } from './slots.tsx'
import css from './model-button.css'

/**
 * Shows `View` in place of dsh's model button in one mode's sessions, where that button would name a model that is not
 * used. The button's own slot has one occupant for all sessions, so the view stands beside it and CSS hides the button.
 */
export function replaceModelButton(modeId: string, View: SessionView): void {
  addStyles(css)
  addSessionView('composerRight', `model-${modeId}`, (props) => (
    <Show when={props.session.mode() === modeId}>
      <span class="pl-model">
        <View session={props.session} />
      </span>
    </Show>
  ))
}
