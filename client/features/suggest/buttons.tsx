import type { JSX } from '@solidjs/web'
import { Show } from 'solid-js'
import type { Session } from '../../harness/session.ts'
import { IconButton } from '../../ui/controls.tsx'
import { CHECK } from '../../ui/icons.ts'
import type { SuggestSessionState } from './session-state.ts'
import { isApple, settings } from './settings.ts'
import { t } from './strings.ts'

const SPARKLES = 'M6.5 3.5 7.9 7.6 12 9l-4.1 1.4-1.4 4.1-1.4-4.1L1 9l4.1-1.4zM12.5 1.5v4M10.5 3.5h4'

/** The check and the sparkles in the composer's toolbar. */
export function Buttons({ session, state }: { session: Session; state: SuggestSessionState }): JSX.Element {
  const { isAsking, problem } = state.cycle
  const label = () => {
    const { shortcut } = settings()
    if (isAsking()) return t('asking')
    return shortcut === 'disabled' ? t('ask') : `${t('ask')} (${shortcut.replace(/\bmod\b/i, isApple ? '⌘' : 'Ctrl')})`
  }
  return (
    <div class="pl-suggest-buttons" data-state={problem() ? 'failed' : isAsking() ? 'asking' : 'idle'}>
      <Show when={state.ghost()}>
        <IconButton label={t('accept')} path={CHECK} onClick={() => state.accept(session)} />
      </Show>
      <IconButton
        label={label()}
        path={SPARKLES}
        aria-busy={isAsking()}
        disabled={session.input()?.phase !== 'plain'}
        onClick={() => state.ask(session)}
      />
    </div>
  )
}
