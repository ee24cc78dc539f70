import { createEffect, createMemo, onCleanup } from 'solid-js'
import { type TheaterView, theaterViewsRoute } from '../../../src/features/theater/routes.ts'
import { fetchedView, viewsLoader } from '../../api/fetched-views.tsx'
import { viewConfig } from '../../api/status.ts'
import { addTab } from '../../harness/slots.tsx'
import { setMaxPause } from './settings.ts'
import { t } from './strings.ts'

const views = viewsLoader<typeof import('./views.ts')>(theaterViewsRoute)

export function mountTheater(): void {
  let forgetShowings: (() => void) | undefined
  const view = fetchedView(async () => {
    const loaded = await views()
    forgetShowings = loaded.forgetShowings
    return loaded.TheaterTab
  })
  const configured = createMemo(() => viewConfig<TheaterView>('theater')?.maxPauseMs)
  createEffect(() => setMaxPause((current) => configured() ?? current))
  addTab({ id: 'theater', order: 40, label: () => t('tab'), view })
  onCleanup(() => forgetShowings?.())
}
