import { chat } from './features/chat/feature.ts'
import { chatMode } from './features/chat/mode.ts'
import { gemini } from './features/gemini/feature.ts'
import { playground } from './features/playground/feature.ts'
import { type Config, type FeatureName, readSection } from './config.ts'
import { errorMessage } from './core/error-message.ts'
import { preview } from './features/preview/feature.ts'
import type { Context } from './harness/context.ts'
import { mendEarlyLogs } from './harness/early-logs.ts'
import { type Feature, mountFeature, reportFailure } from './harness/feature.ts'
import { HTTP_SERVICES, serve } from './harness/http.ts'
import { defaultModeId } from './harness/modes.ts'
import { createSessions } from './harness/sessions.ts'
import { recordHosts } from './harness/hosts.ts'
import { MODES } from './modes.ts'
import { FEATURE_NAMES, type FeatureStatus, type Status, statusRoute } from './wire/status.ts'
import { suggest } from './features/suggest/feature.ts'
import { theater } from './features/theater/feature.ts'
import { VERSION } from './core/version.ts'

export const name = 'dsh-promptlab'

const FEATURES: Record<Exclude<FeatureName, 'logprob'>, Feature> = {
  playground,
  gemini,
  chat,
  suggest,
  preview,
  theater,
}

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

  mendEarlyLogs(ctx, chatMode.id)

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
