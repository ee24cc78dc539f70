import { createEffect, createMemo, lazy, onCleanup } from 'solid-js'
import type { TheaterView } from '../../src/theater/protocol.ts'
import { addTab } from '../harness/slots.tsx'
import { viewConfig } from '../harness/status.ts'
import { setMaxPause } from './settings.ts'
import { t } from './strings.ts'

export function mountTheater(): void {
  let forgetShowings: (() => void) | undefined
  // Evaluated when the tab is first shown, so that dsh's page load does not pay for it.
  const view = lazy(async () => {
    const [tab, showing] = await Promise.all([import('./tab.tsx'), import('./showing.ts')])
    forgetShowings = showing.forgetShowings
    return { default: tab.TheaterTab }
  })
  const configured = createMemo(() => viewConfig<TheaterView>('theater')?.maxPauseMs)
  createEffect(() => setMaxPause((current) => configured() ?? current))
  addTab({ id: 'theater', order: 40, label: () => t('tab'), view })
  onCleanup(() => forgetShowings?.())
}
