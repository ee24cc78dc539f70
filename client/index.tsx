import { catchError, createEffect, createMemo, createRoot, untrack } from 'solid-js'
import { isOn, keepStatusFresh } from './api/status.ts'
import { CLIENT_FEATURES } from './features/index.ts'
import { mountSettings } from './features/settings/feature.tsx'
import { type ClientContext, connect, watch } from './harness/dsh.ts'
import { addStyles } from './ui/add-styles.ts'
import { setLanguage } from './ui/translate.ts'
import css from './ui/ui.css'

/** Any other service that is missing would keep all of dsh's page from starting. */
export const inject = ['slots', 'sessions', 'locale']

function guarded(name: string, mount: () => void): void {
  catchError(mount, (error) => console.error(`dsh-promptlab: ${name} failed.`, error))
}

function mountClient(ctx: ClientContext): void {
  const language = watch(ctx.locale, ({ active }) => active)
  createEffect(() => setLanguage(language()))
  addStyles(css)
  keepStatusFresh()
  guarded('settings', mountSettings)
  for (const [name, mount] of CLIENT_FEATURES) {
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
