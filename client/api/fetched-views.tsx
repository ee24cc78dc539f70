// dsh waits for every plugin's client file before it shows its page, so a feature's large views are not in ours.
import { sharedModules } from 'shared-modules'
import { type Component, createMemo, Loading, Show } from 'solid-js'
import type { ViewsRoute } from '../../src/wire/views.ts'
import { t } from '../ui/strings.ts'
import { routeUrl } from './transport.ts'

/** A browser remembers a failed import by its URL, so each try has a new one. */
let attempts = 0

async function fetchViews<Views>(route: ViewsRoute): Promise<Views> {
  const script = await import(routeUrl(route, { attempt: String(attempts++) }).href).catch(() => {
    throw new Error(t('viewsUnreachable'))
  })
  return (script as { default(require: (path: string) => unknown): Views }).default((path) => sharedModules[path])
}

/** Gives the exports of a feature's `views.ts`. They are fetched on the first call, and again after a failure. */
export function viewsLoader<Views>(route: ViewsRoute): () => Promise<Views> {
  let loading: Promise<Views> | undefined
  return () =>
    (loading ??= fetchViews<Views>(route).catch((error: unknown) => {
      loading = undefined
      throw error
    }))
}

/**
 * Shows nothing until `load` has given the view. A failure goes to the nearest error boundary, whose retry calls `load`
 * again.
 */
export function fetchedView<Props extends object>(load: () => Promise<Component<Props>>): Component<Props> {
  return (props) => {
    const view = createMemo(load)
    return (
      <Loading>
        <Show when={view()} keyed>
          {(View) => View(props)}
        </Show>
      </Loading>
    )
  }
}
