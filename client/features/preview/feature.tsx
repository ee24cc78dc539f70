import type { JSX } from '@solidjs/web'
import { Errored, onCleanup, Show } from 'solid-js'
import { previewEntry as en } from '../../../locale/en.json'
import { previewEntry as zh } from '../../../locale/zh.json'
import { attemptsRoute, previewViewsRoute } from '../../../src/features/preview/entry-routes.ts'
import { fetchedView, viewsLoader } from '../../api/fetched-views.tsx'
import { call } from '../../api/transport.ts'
import { addAnswerAction } from '../../harness/answer-actions.tsx'
import { answeredStep } from '../../harness/answered-step.ts'
import type { Session } from '../../harness/session.ts'
import { addOverlay, addSessionView, addTab } from '../../harness/slots.tsx'
import { addStyles } from '../../ui/add-styles.ts'
import { Icon, IconButton } from '../../ui/controls.tsx'
import { FailedDialog } from '../../ui/failed-dialog.tsx'
import { addAttemptAction } from '../../ui/registry.ts'
import { translator } from '../../ui/translate.ts'
import { closeRequestPreview, openRequestPreview, previewTarget } from './open.ts'
import css from './styles/button.css'

const BRACES =
  'M6 2.5c-2 0-2 1-2 2.5S4 8 2.5 8C4 8 4 9.5 4 11s0 2.5 2 2.5M10 2.5c2 0 2 1 2 2.5s0 3 1.5 3C12 8 12 9.5 12 11s0 2.5-2 2.5'

const t = translator(en, zh)

const views = viewsLoader<typeof import('./views.ts')>(previewViewsRoute)
const Dialog = fetchedView(async () => (await views()).Dialog)
const UsageTab = fetchedView(async () => (await views()).UsageTab)

function HeaderButton(props: { session: Session }): JSX.Element {
  // Called on hover, so that the script and the session are loaded by the time of the click. The dialog reports any failure.
  const prepare = () => Promise.allSettled([views(), call(attemptsRoute, { sessionId: props.session.id })])
  function open(): void {
    void prepare()
    openRequestPreview({ sessionId: props.session.id })
  }
  // Chat has only the session that is shown, so its link lasts as long as that session's header.
  addAttemptAction({
    id: 'chat',
    sessionId: props.session.id,
    selectsTab: true,
    label: () => t('chat'),
    describe: (step) => t('openChat', { step }),
    open: (target) => void views().then(({ openInChat }) => openInChat(target), open),
  })
  return (
    <button
      type="button"
      class="pl-preview-open"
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
  addAttemptAction({
    id: 'preview',
    label: () => t('request'),
    describe: (step) => t('openRequest', { step }),
    open: openRequestPreview,
  })
  addAnswerAction('preview', ({ sessionId }) => (
    <IconButton
      label={t('openAnswer')}
      path={BRACES}
      onClick={(event) => openRequestPreview({ sessionId, ...answeredStep(event.currentTarget) })}
    />
  ))
  addTab({ id: 'usage', order: 45, label: () => t('usage'), view: UsageTab })
  addOverlay('preview', () => (
    <Show when={previewTarget()} keyed>
      {(target) => (
        <Errored
          fallback={(error) => <FailedDialog label={t('title')} error={error()} onClose={closeRequestPreview} />}
        >
          <Dialog target={target} />
        </Errored>
      )}
    </Show>
  ))
  onCleanup(closeRequestPreview)
}
