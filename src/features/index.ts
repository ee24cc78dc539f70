import type { FeatureName } from '../config.ts'
import type { Feature } from '../harness/feature.ts'
import type { Mode } from '../harness/modes.ts'
import { chat } from './chat/feature.ts'
import { gemini } from './gemini/feature.ts'
import { playground } from './playground/feature.ts'
import { preview } from './preview/feature.ts'
import { rerun } from './rerun/feature.ts'
import { suggest } from './suggest/feature.ts'
import { theater } from './theater/feature.ts'

/** The host half of each switch. Logprob has none: it is a view of the Playground's runs. */
export const FEATURES: Record<Exclude<FeatureName, 'logprob'>, Feature> = {
  playground,
  gemini,
  chat,
  suggest,
  preview,
  rerun,
  theater,
}

export const MODES: readonly Mode[] = Object.values(FEATURES).flatMap(({ mode }) => mode ?? [])
