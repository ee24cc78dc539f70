// dsh's model-call shapes, as far as our adapters use them.
import type { Failure, Message, Usage } from '../core/log/index.ts'

export interface CallConfig {
  provider: string
  model: string
  maxTokens?: number
  temperature?: number
  stop?: string[]
}

export interface Call extends CallConfig {
  messages: readonly Message[]
  signal?: AbortSignal
  sessionId?: string
  /** Set on calls that are not a turn, such as a title or a summary. */
  purpose?: string
}

/** dsh logs every chunk, and refuses one that holds `undefined`, `-0`, `NaN` or an infinity. */
export type AdapterChunk =
  | { type: 'block-start'; index: number; blockType: 'text' | 'reasoning' }
  | { type: 'text-delta' | 'reasoning-delta'; index: number; text: string }
  | { type: 'block-end'; index: number; block: { type: 'text' | 'reasoning'; text: string } }
  | { type: 'usage'; usage: Usage }
  | {
      type: 'finish'
      reason: { kind: 'stop' | 'max-tokens' } | { kind: 'error' | 'aborted'; failure: Failure }
      replayState?: { response: unknown }
    }

export const failedFinish = (failure: Failure): AdapterChunk => ({ type: 'finish', reason: { kind: 'error', failure } })
