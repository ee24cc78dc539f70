import { catchError, createEffect, createMemo, createRoot, untrack } from 'solid-js'
import type { FeatureName } from '../src/config.ts'
import { mountChat } from './features/chat/feature.tsx'
import { mountGemini } from './features/gemini/feature.tsx'
import { mountPlayground } from './features/playground/feature.tsx'
import { mountPreview } from './features/preview/feature.tsx'
import { type ClientContext, connect, watch } from './harness/dsh.ts'
import { isOn, keepStatusFresh } from './api/status.ts'
import { mountSettings } from './features/settings/feature.tsx'
import { mountSuggest } from './features/suggest/feature.tsx'
import { mountTheater } from './features/theater/feature.tsx'
import { addStyles } from './ui/add-styles.ts'
import { setLanguage } from './ui/translate.ts'
import css from './ui/ui.css'

/** Any other service that is missing would keep all of dsh's page from starting. */
export const inject = ['slots', 'sessions', 'locale']

/** Each runs under a Solid owner that is disposed when its feature goes off. */
const FEATURES: [FeatureName, () => void][] = [
  ['playground', mountPlayground],
  ['gemini', mountGemini],
  ['chat', mountChat],
  ['suggest', mountSuggest],
  ['preview', mountPreview],
  ['theater', mountTheater],
]

function guarded(name: string, mount: () => void): void {
  catchError(mount, (error) => console.error(`dsh-promptlab: ${name} failed.`, error))
}

function mountClient(ctx: ClientContext): void {
  const language = watch(ctx.locale, ({ active }) => active)
  createEffect(() => setLanguage(language()))
  addStyles(css)
  keepStatusFresh()
  guarded('settings', mountSettings)
  for (const [name, mount] of FEATURES) {
    const enabled = createMemo(() => isOn(name))
    createEffect(() => enabled() && untrack(() => guarded(name, mount)))
  }
}

export function apply(ctx: ClientContext): void {
  connect(ctx)
  ctx.effect(() =>
    createRoot((dispose) => {
      guarded('the client', () => mountClient(ctx))
      return dispose
    }),
  )
}
