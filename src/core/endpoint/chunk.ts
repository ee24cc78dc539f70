// Reads one event of a completion stream. It goes member by member, and not by a schema, so that a malformed logprob
// loses that one value and never the text.
import { asArray, asRecord, asString, isRecord } from '../json.ts'
import type { Usage } from '../log/index.ts'
import type { ReportedToken } from '../tokens/reported.ts'
import type { LogprobReader } from './logprobs.ts'

/** One event of the stream. A string that the event lacks is empty. */
export interface CompletionChunk {
  hasChoices: boolean
  text: string
  tokens: ReportedToken[]
  finishReason: string
  model: string
  usage: Usage | undefined
}

export const asCount = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) ? Math.max(0, value as number) : undefined

export function readUsage(usage: Record<string, unknown>): Usage | undefined {
  const prompt = asCount(usage.prompt_tokens)
  const outputTokens = asCount(usage.completion_tokens)
  if (prompt === undefined || outputTokens === undefined) return undefined
  const hits = asCount(asRecord(usage.prompt_tokens_details).cached_tokens ?? usage.prompt_cache_hit_tokens)
  if (hits === undefined) return { inputTokens: prompt, outputTokens }
  return { inputTokens: Math.max(0, prompt - hits), outputTokens, cacheReadTokens: hits }
}

/** SGLang has sent the reason as `{ type }`, and some servers spell out the absence of one. */
const readReason = (reason: unknown): string =>
  asString(asRecord(reason).type ?? reason).replace(/^(?:null|none)$/i, '')

/**
 * Undefined if `payload` is not a completion chunk. A chat chunk is refused, because its text would be dropped
 * unnoticed.
 */
export function readChunk(payload: unknown, logprobs: LogprobReader): CompletionChunk | undefined {
  if (!isRecord(payload)) return undefined
  const choice = asRecord(asArray(payload.choices)[0])
  if (typeof choice.text !== 'string' && (choice.text != null || 'delta' in choice || 'message' in choice)) {
    return undefined
  }
  const text = asString(choice.text)
  return {
    hasChoices: Array.isArray(payload.choices),
    text,
    tokens: logprobs.read(choice.logprobs, text),
    finishReason: readReason(choice.finish_reason),
    model: asString(payload.model),
    usage: readUsage(asRecord(payload.usage)),
  }
}
