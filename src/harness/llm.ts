// dsh's model-call shapes, as far as our adapters use them.

export interface CallConfig {
  provider: string
  model: string
  maxTokens?: number
  temperature?: number
  stop?: string[]
}

export interface CallMessage {
  role: string
  content: readonly { type: string; text?: string }[]
  source?: { kind: string; plugin?: string; rpcId?: string; provider?: string; replayState?: { response?: unknown } }
}

export interface Call extends CallConfig {
  messages: readonly CallMessage[]
  signal?: AbortSignal
  sessionId?: string
  /** Set on calls that are not a turn, such as a title or a summary. */
  purpose?: string
}

export interface Usage {
  /** Cache hits are not in here. */
  inputTokens: number
  outputTokens: number
  cacheReadTokens?: number
}

/** It is logged as lossless JSON, so a member is absent, never undefined. */
export interface Failure {
  message: string
  code: string
  status?: number
  providerRetryAfterMs?: number
  requestId?: string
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

export const isHuman = (message: CallMessage): boolean => message.role === 'user' && message.source?.kind === 'user'
