import type { SuggestView } from '../../../src/features/suggest/routes.ts'
import { viewConfig } from '../../api/status.ts'

let latest: SuggestView

/** The host's settings. Views outlive the feature by a moment when it goes off, and keep the last ones until then. */
export function settings(): SuggestView {
  return (latest = viewConfig<SuggestView>('suggest') ?? latest)
}

export const isApple = /Mac|iPhone|iPad/.test(navigator.platform)
