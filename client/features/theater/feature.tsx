import { createEffect, createMemo, onCleanup } from 'solid-js'
import { theaterEntry as en } from '../../../locale/en.json'
import { theaterEntry as zh } from '../../../locale/zh.json'
import { type TheaterView, theaterViewsRoute } from '../../../src/features/theater/routes.ts'
import { fetchedView, viewsLoader } from '../../api/fetched-views.tsx'
import { viewConfig } from '../../api/status.ts'
import { addTab } from '../../harness/slots.tsx'
import { translator } from '../../ui/translate.ts'
import { setMaxPause } from './settings.ts'

const t = translator(en, zh)

const views = viewsLoader<typeof import('./views.ts')>(theaterViewsRoute)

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
  onCleanup(() => forgetSessionStates?.())
}
