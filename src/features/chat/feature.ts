import { BARE_REQUEST_SERVICES } from '../../harness/bare-request.ts'
import type { Feature } from '../../harness/feature.ts'
import { addMode, MODE_SERVICES } from '../../harness/modes.ts'
import { chatMode } from './mode.ts'

export const chat: Feature = {
  needs: [...MODE_SERVICES, ...BARE_REQUEST_SERVICES],
  mode: chatMode,
  mount: (scope) => addMode(scope, chatMode, scope.config('chat')),
}
