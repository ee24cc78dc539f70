import { type Config, FEATURE_NAMES, type FeatureName, readSection } from './config.ts'
import { errorMessage } from './core/error-message.ts'
import { CHAT_MODE } from './core/ids.ts'
import { VERSION } from './core/version.ts'
import { FEATURES, MODES } from './features/index.ts'
import type { Context } from './harness/context.ts'
import { mendEarlyLogs } from './harness/early-logs.ts'
import { mountFeature } from './harness/feature.ts'
import { recordHosts } from './harness/hosts.ts'
import { HTTP_SERVICES, serve } from './harness/http.ts'
import { defaultModeId } from './harness/modes.ts'
import { reportFailure } from './harness/scope.ts'
import { createSessions } from './harness/sessions.ts'
import { type FeatureStatus, type Status, statusRoute } from './wire/status.ts'

export const name = 'dsh-promptlab'

type StatusReader = (feature: FeatureName) => Promise<FeatureStatus>

function mountFeatures(ctx: Context, rawConfig: unknown): StatusReader {
  const config = <Name extends keyof Config>(section: Name) => readSection(rawConfig, section)
  const switches = config('features')
  const shared = { config, sessions: createSessions(ctx) }
  recordHosts({ ctx, ...shared })
  const mounted = new Map(
    Object.entries(FEATURES)
      .filter(([feature]) => switches[feature as FeatureName])
      .map(([feature, definition]) => [feature, mountFeature(ctx, feature, definition, shared)]),
  )
  return async function statusOf(feature): Promise<FeatureStatus> {
    if (!switches[feature]) return { state: 'off', reason: `features.${feature} is false.` }
    if (feature !== 'logprob') return mounted.get(feature)!()
    const { state, reason } = await statusOf('playground')
    return { state, reason }
  }
}

/** The config is checked here and not through a `Config` export, with which one typo would stop all of dsh. */
export function apply(ctx: Context, rawConfig: unknown): void {
  let statusOf: StatusReader
  try {
    statusOf = mountFeatures(ctx, rawConfig)
  } catch (error) {
    statusOf = async () => ({ state: 'failed', reason: errorMessage(error) })
    reportFailure('every feature', errorMessage(error))
  }

  mendEarlyLogs(ctx, CHAT_MODE)

  ctx.inject(HTTP_SERVICES, (httpCtx) => {
    try {
      serve(httpCtx, statusRoute, async () => ({
        version: VERSION,
        features: Object.fromEntries(
          await Promise.all(FEATURE_NAMES.map(async (feature) => [feature, await statusOf(feature)])),
        ) as Status['features'],
        defaultMode: MODES.find((mode) => mode.id === defaultModeId(ctx))?.name,
      }))
    } catch (error) {
      reportFailure('the status route', errorMessage(error))
    }
  })
}
