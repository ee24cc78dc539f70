import type { Feature } from '../../harness/feature.ts'

export const playground: Feature = {
  needs: [],
  mount() {
    throw new Error('This release does not include it.')
  },
}
