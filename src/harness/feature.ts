import { setTimeout as sleep } from 'node:timers/promises'
import type { Config } from '../config.ts'
import { errorMessage } from '../core/error-message.ts'
import type { FeatureStatus } from '../wire/status.ts'
import type { Context } from './context.ts'
import type { Sessions } from './sessions.ts'

/** dsh starts its services in any order, so one that is absent at first is not missing yet. */
const SERVICE_GRACE_MS = 10_000
/** How long a reader of a feature's state waits for a mount that is under way. */
const MOUNT_WAIT_MS = 5000

export interface Scope {
  /** Disposed when the feature fails, is switched off, or its config changes. */
  ctx: Context
  sessions: Sessions
  /** Throws for a mistake in that section, which fails the feature. */
  config<Name extends keyof Config>(section: Name): Config[Name]
  /** Takes the feature down for something found after it mounted. */
  fail(error: unknown): void
}

export interface Feature {
  /** The dsh services without which it cannot work. */
  needs: string[]
  /** Returns what the feature's views need of its config, which every page can read. */
  mount(scope: Scope): unknown
}

export function reportFailure(what: string, reason: string): void {
  // dsh's logger writes to memory only.
  console.error(`dsh-promptlab: ${what} failed. ${reason}`)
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
