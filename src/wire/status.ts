import * as v from 'valibot'
import type { FeatureName } from '../config.ts'
import { defineRoute } from './route.ts'

export const FEATURE_NAMES: readonly FeatureName[] = [
  'playground',
  'logprob',
  'gemini',
  'chat',
  'suggest',
  'preview',
  'theater',
]

export interface FeatureStatus {
  state: 'on' | 'off' | 'failed'
  reason: string
  /** The part of the feature's config that its views need. Never a key. */
  view?: unknown
}

export interface Status {
  version: string
  features: Record<FeatureName, FeatureStatus>
  /** Set while one of our modes is dsh's default, since dsh cannot start a session once that mode is gone. */
  defaultMode?: string
}

export const statusRoute = defineRoute<Status>()({ name: 'status', method: 'GET', input: v.object({}) })

/** Each answers with the script that is built from the `views.ts` of that folder of `client/`. */
const script = { method: 'GET', input: v.object({ attempt: v.optional(v.string()) }) } as const
export const completionViewsRoute = defineRoute<never>()({ name: 'views-completion', ...script })
export const frameViewsRoute = defineRoute<never>()({ name: 'views-frame', ...script })
export const theaterViewsRoute = defineRoute<never>()({ name: 'views-theater', ...script })
export type ViewsRoute = typeof frameViewsRoute
