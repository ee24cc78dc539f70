import type { Feature } from '../../harness/feature.ts'
import { addMode } from '../../harness/modes.ts'
import { chatMode } from './mode.ts'

export const chat: Feature = {
  needs: ['agentPresets', 'systemPrompt', 'tools'],
  mode: chatMode,
  mount: (scope) => addMode(scope, chatMode, scope.config('chat')),
}
