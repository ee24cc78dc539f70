import { Errored, onCleanup, Show } from 'solid-js'
import { rerunEntry as en } from '../../../locale/en.json'
import { rerunEntry as zh } from '../../../locale/zh.json'
import { rerunViewsRoute } from '../../../src/features/rerun/views-route.ts'
import { fetchedView, viewsLoader } from '../../api/fetched-views.tsx'
import { addAnswerAction } from '../../harness/answer-actions.tsx'
import { addOverlay } from '../../harness/slots.tsx'
import { IconButton } from '../../ui/controls.tsx'
import { FailedDialog } from '../../ui/failed-dialog.tsx'
import { addAttemptAction } from '../../ui/registry.ts'
import { translator } from '../../ui/translate.ts'
import { closeRerun, openRerun, rerunTarget } from './open.ts'

const FLASK = 'M5.5 2h5M6.5 2v4L3 12.6A1 1 0 0 0 3.9 14h8.2a1 1 0 0 0 .9-1.4L9.5 6V2M4.5 10h7'

const t = translator(en, zh)

const views = viewsLoader<typeof import('./views.ts')>(rerunViewsRoute)
const Dialog = fetchedView(async () => (await views()).RerunDialog)

export function mountRerun(): void {
  addAttemptAction({ id: 'rerun', label: () => t('title'), describe: (step) => t('open', { step }), open: openRerun })
  addAnswerAction('rerun', (answer) => (
    <IconButton label={t('openAnswer')} path={FLASK} onClick={() => openRerun({ ...answer })} />
  ))
  addOverlay('rerun', () => (
    <Show when={rerunTarget()} keyed>
      {(target) => (
        <Errored fallback={(error) => <FailedDialog label={t('title')} error={error()} onClose={closeRerun} />}>
          <Dialog target={target} />
        </Errored>
      )}
    </Show>
  ))
  onCleanup(closeRerun)
}
