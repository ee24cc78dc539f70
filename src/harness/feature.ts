import { setTimeout as sleep } from 'node:timers/promises'
import { errorMessage } from '../core/error-message.ts'
import type { FeatureStatus } from '../wire/status.ts'
import type { ViewsRoute } from '../wire/views.ts'
import type { Context } from './context.ts'
import { serve } from './http.ts'
import type { Mode } from './modes.ts'
import { reportFailure, type Scope } from './scope.ts'
import { scriptResponse } from './scripts.ts'
import type { ServiceName } from './services.ts'

/** How long to wait before reporting that a service is missing, since dsh starts its services in any order. */
const SERVICE_GRACE_MS = 10_000
/** How long a reader of a feature's state waits for a mount that is under way. */
const MOUNT_WAIT_MS = 5000

export interface Feature {
  /** The dsh services without which the feature cannot work. Each operation of `harness/` exports its own list. */
  needs: ServiceName[]
  /** The mode that the feature offers. dsh mounts the mode's row itself, also while the feature is off. */
  mode?: Mode
  /** Where the page fetches the script that is built from the feature's `views.ts`. */
  viewsRoute?: ViewsRoute
  /** Returns what the feature's views need of its config, which every page can read. */
  mount(scope: Scope): unknown
}

/** Mounts a feature in a child context of its own, so that it fails alone. Returns a reader of its state. */
export function mountFeature(
  ctx: Context,
  name: string,
  feature: Feature,
  shared: Pick<Scope, 'sessions' | 'config'>,
): () => Promise<FeatureStatus> {
  let status: FeatureStatus | undefined
  let mounting: Promise<void> | undefined
  const missing = () => feature.needs.filter((service) => ctx.get(service) === undefined)
  const waiting = (): FeatureStatus => ({
    state: 'failed',
    reason:
      missing().length > 0
        ? `This dsh profile lacks a service that it needs: ${missing().join(', ')}.`
        : 'It is still starting.',
  })

  function fail(error: unknown): void {
    if (status?.state === 'failed') return
    status = { state: 'failed', reason: errorMessage(error) }
    reportFailure(name, status.reason)
    Promise.resolve()
      .then(() => child.dispose())
      .catch((cause) => reportFailure(`unmounting ${name}`, errorMessage(cause)))
  }

  async function mount(childCtx: Context): Promise<void> {
    childCtx.effect(() => () => {
      if (status?.state === 'on') status = undefined
    })
    try {
      if (feature.viewsRoute) serve(childCtx, feature.viewsRoute, () => scriptResponse(`views-${name}`))
      const view = await feature.mount({ ...shared, ctx: childCtx, fail })
      status ??= { state: 'on', reason: 'Running.', view }
    } catch (error) {
      fail(error)
    }
  }

  const child = ctx.inject(feature.needs, (childCtx) => (mounting = mount(childCtx)))

  ctx.effect(() => {
    const timer = setTimeout(() => status ?? reportFailure(name, waiting().reason), SERVICE_GRACE_MS).unref()
    return () => clearTimeout(timer)
  })
  return async () => {
    if (!status) await Promise.race([mounting, sleep(MOUNT_WAIT_MS, undefined, { ref: false })])
    return status ?? waiting()
  }
}
