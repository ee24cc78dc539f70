import { chatMode } from './features/chat/mode.ts'
import { geminiMode } from './features/gemini/mode.ts'
import { playgroundMode } from './features/playground/mode.ts'
import type { Mode } from './harness/modes.ts'

export const MODES: readonly Mode[] = [playgroundMode, geminiMode, chatMode]
