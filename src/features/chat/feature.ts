import type { Feature } from '../../harness/feature.ts'
import { addMode } from '../../harness/modes.ts'
import { chatMode } from './mode.ts'

export const chat: Feature = {
  needs: ['agentPresets', 'systemPrompt', 'tools'],
  mount: (scope) => addMode(scope, chatMode, scope.config('chat')),
}
