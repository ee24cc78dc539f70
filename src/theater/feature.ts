import type { Feature } from '../harness/feature.ts'

export const theater: Feature = {
  needs: [],
  mount() {
    throw new Error('This release does not include it.')
  },
}
