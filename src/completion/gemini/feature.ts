import type { Feature } from '../../harness/feature.ts'

export const gemini: Feature = {
  needs: [],
  mount() {
    throw new Error('This release does not include it.')
  },
}
