import type { FeatureName } from '../../src/config.ts'
import { mountChat } from './chat/feature.tsx'
import { mountGemini } from './gemini/feature.tsx'
import { mountPlayground } from './playground/feature.tsx'
import { mountPreview } from './preview/feature.tsx'
import { mountRerun } from './rerun/feature.tsx'
import { mountSuggest } from './suggest/feature.tsx'
import { mountTheater } from './theater/feature.tsx'

/** The browser half of each switch. Each runs under a Solid owner that is disposed when its feature goes off. */
export const CLIENT_FEATURES: [FeatureName, () => void][] = [
  ['playground', mountPlayground],
  ['gemini', mountGemini],
  ['chat', mountChat],
  ['suggest', mountSuggest],
  ['preview', mountPreview],
  ['rerun', mountRerun],
  ['theater', mountTheater],
]
