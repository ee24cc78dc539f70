import * as v from 'valibot'
import type { FeatureName } from '../config.ts'
import { defineRoute } from './route.ts'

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
