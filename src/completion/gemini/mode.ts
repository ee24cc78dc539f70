import { removeTools, replaceSystemPrompt } from '../../harness/bare-request.ts'
import type { Mode } from '../../harness/modes.ts'
import { pinRoute } from '../../harness/pinned-mode.ts'
import { callOnlyForHumans } from '../../harness/steps.ts'
import { GEMINI_MODE } from '../ids.ts'

export const geminiMode: Mode = {
  id: GEMINI_MODE,
  name: 'Gemini Mode · 少样本对话',
  description: 'A few-shot chat on the raw completion endpoint. 用示例对话引导补全模型与你聊天。',
  order: 51,
  replaces: 'dsh-completion-playground',
  rows: [],
  mountRow(ctx) {
    pinRoute(ctx, geminiMode)
    callOnlyForHumans(ctx)
    // None of this would be sent, but dsh would log it, show it and count it as context.
    replaceSystemPrompt(ctx, () => '')
    removeTools(ctx)
  },
}
