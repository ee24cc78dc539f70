import { PLAYGROUND_MODE, PLAYGROUND_ROUTE } from '../../core/ids.ts'
import type { Mode } from '../../harness/modes.ts'
import { mountRawModeRow } from '../../harness/pin-route.ts'

export const playgroundMode: Mode = {
  id: PLAYGROUND_MODE,
  name: 'Playground Mode · 续写模式',
  description: 'The model continues your text exactly as written. 模型原样续写你的文本，没有系统提示词、历史和工具。',
  order: 50,
  replaces: 'dsh-completion-playground',
  rows: [],
  mountRow: (ctx) => mountRawModeRow(ctx, playgroundMode, PLAYGROUND_ROUTE),
}
