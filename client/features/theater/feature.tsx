import { createEffect, createMemo, onCleanup } from 'solid-js'
import { theaterEntry as en } from '../../../locale/en.json'
import { theaterEntry as zh } from '../../../locale/zh.json'
import type { Position } from '../../../src/core/request/attempts.ts'
import { type TheaterView, theaterViewsRoute } from '../../../src/features/theater/routes.ts'
import { fetchedView, viewsLoader } from '../../api/fetched-views.tsx'
import { viewConfig } from '../../api/status.ts'
import { addAnswerAction } from '../../harness/answer-actions.tsx'
import { answeredStep } from '../../harness/answered-step.ts'
import { addTab, selectTab } from '../../harness/slots.tsx'
import { IconButton } from '../../ui/controls.tsx'
import { PLAY } from '../../ui/icons.ts'
import { addAttemptAction } from '../../ui/registry.ts'
import { translator } from '../../ui/translate.ts'
import { setWantedAttempt } from './open.ts'
import { setMaxPause } from './settings.ts'

const t = translator(en, zh)

const views = viewsLoader<typeof import('./views.ts')>(theaterViewsRoute)

function open(target: Position & { sessionId: string }): void {
  if (selectTab(t('tab'))) setWantedAttempt(target)
}

export function mountTheater(): void {
  let forgetSessionStates: (() => void) | undefined
  const view = fetchedView(async () => {
    const loaded = await views()
    forgetSessionStates = loaded.forgetSessionStates
    return loaded.TheaterTab
  })
  const configured = createMemo(() => viewConfig<TheaterView>('theater')?.maxPauseMs)
  createEffect(configured, (maxPauseMs) => void setMaxPause((current) => maxPauseMs ?? current))
  addTab({ id: 'theater', order: 40, label: () => t('tab'), view })
  addAttemptAction({
    id: 'theater',
    selectsTab: true,
    label: () => t('tab'),
    describe: (step) => t('open', { step }),
    open,
  })
  addAnswerAction('theater', ({ sessionId }) => (
    <IconButton
      label={t('openAnswer')}
      path={PLAY}
      onClick={(event) => open({ sessionId, ...answeredStep(event.currentTarget) })}
    />
  ))
  onCleanup(() => forgetSessionStates?.())
}
