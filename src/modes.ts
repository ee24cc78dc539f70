import { chatMode } from './chat/mode.ts'
import { geminiMode } from './completion/gemini/mode.ts'
import { playgroundMode } from './completion/playground/mode.ts'
import type { Mode } from './harness/modes.ts'

export const MODES: readonly Mode[] = [playgroundMode, geminiMode, chatMode]
