import type { Feature } from '../harness/feature.ts'

export const chat: Feature = {
  needs: [],
  mount() {
    throw new Error('This release does not include it.')
  },
}
