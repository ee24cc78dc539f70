import { GEMINI_MODE, GEMINI_ROUTE } from '../../core/ids.ts'
import type { Mode } from '../../harness/modes.ts'
import { mountRawModeRow } from '../../harness/pin-route.ts'

export const geminiMode: Mode = {
  id: GEMINI_MODE,
  name: 'Gemini Mode · 少样本对话',
  description: 'A few-shot chat on the raw completion endpoint. 用示例对话引导补全模型与你聊天。',
  order: 51,
  replaces: 'dsh-completion-playground',
  rows: [],
  mountRow: (ctx) => mountRawModeRow(ctx, geminiMode, GEMINI_ROUTE),
}
