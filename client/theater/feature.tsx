import { createEffect, createMemo, onCleanup } from 'solid-js'
import type { TheaterView } from '../../src/theater/protocol.ts'
import { addTab } from '../harness/slots.tsx'
import { viewConfig } from '../harness/status.ts'
import { addStyles } from '../ui/add-styles.ts'
import { setMaxPause } from './settings.ts'
import { forgetShowings } from './showing.ts'
import { t } from './strings.ts'
import { css } from './styles/index.ts'
import tabCss from './tab.css'
import { TheaterTab } from './tab.tsx'

export function mountTheater(): void {
  addStyles(css + tabCss)
  const configured = createMemo(() => viewConfig<TheaterView>('theater')?.maxPauseMs)
  createEffect(() => setMaxPause((current) => configured() ?? current))
  addTab({ id: 'theater', order: 40, label: () => t('tab'), view: TheaterTab })
  onCleanup(forgetShowings)
}
