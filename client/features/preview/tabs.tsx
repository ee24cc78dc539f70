import type { JSX } from '@solidjs/web'
import { For } from 'solid-js'
import { type PreviewTab, TABS } from '../../../src/features/preview/routes.ts'
import { aria } from '../../ui/controls.tsx'
import { t } from './strings.ts'

export const PANEL_ID = 'pl-preview-panel'

export function Tabs(props: { tab: PreviewTab; onTab(tab: PreviewTab): void }): JSX.Element {
  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key]
    if (!step) return
    const position = (TABS.indexOf(props.tab) + step + TABS.length) % TABS.length
    props.onTab(TABS[position])
    event.currentTarget.querySelectorAll('button')[position].focus()
  }

  return (
    <div class="pl-preview-tabs" role="tablist" onKeyDown={onKeyDown}>
      <For each={TABS}>
        {(tab) => (
          <button
            type="button"
            role="tab"
            aria-selected={aria(tab === props.tab)}
            aria-controls={PANEL_ID}
            tabindex={tab === props.tab ? 0 : -1}
            onClick={() => props.onTab(tab)}
          >
            {t(`tab.${tab}`)}
          </button>
        )}
      </For>
    </div>
  )
}
