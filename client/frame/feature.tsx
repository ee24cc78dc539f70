import { type JSX, lazy, onCleanup, Show } from 'solid-js'
import { attemptsRoute } from '../../src/frame/protocol.ts'
import { call } from '../harness/api.ts'
import type { Session } from '../harness/session.ts'
import { addOverlay, addSessionView } from '../harness/slots.tsx'
import { addStyles } from '../ui/add-styles.ts'
import { Icon } from '../ui/controls.tsx'
import { closeRequestPreview, openRequestPreview, previewTarget } from './open.ts'
import { t } from './strings.ts'
import css from './styles/button.css'

const BRACES =
  'M6 2.5c-2 0-2 1-2 2.5S4 8 2.5 8C4 8 4 9.5 4 11s0 2.5 2 2.5M10 2.5c2 0 2 1 2 2.5s0 3 1.5 3C12 8 12 9.5 12 11s0 2.5-2 2.5'

const Dialog = lazy(async () => ({ default: (await import('./dialog.tsx')).Dialog }))

function HeaderButton(props: { session: Session }): JSX.Element {
  const open = () => openRequestPreview({ sessionId: props.session.id })
  // The host then reads the log while the click is still on its way. The dialog reports any failure.
  const prepare = () => call(attemptsRoute, { sessionId: props.session.id }).catch(() => {})
  return (
    <button
      type="button"
      class="pl-frame-open"
      aria-haspopup="dialog"
      title={t('title')}
      onPointerEnter={prepare}
      onClick={open}
    >
      <span>{t('title')}</span>
      <Icon path={BRACES} />
    </button>
  )
}

export function mountPreview(): void {
  addStyles(css)
  addSessionView('header', 'preview', HeaderButton)
  addOverlay('preview', () => (
    <Show when={previewTarget()} keyed>
      {(target) => <Dialog target={target} />}
    </Show>
  ))
  onCleanup(closeRequestPreview)
}
