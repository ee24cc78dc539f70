import * as v from 'valibot'
import { isPrompt, type SessionLog, textOf, type Turn } from '../log/index.ts'
import { isRawMode } from './protocol.ts'
import { maskAndCut } from './sizes.ts'

/** One turn as a person would quote it: no reasoning, tools, attachments or injected context. */
export interface Exchange {
  /** When the turn began, in epoch milliseconds. */
  at: number
  /** Absent when no provider, or more than one, served the turn. */
  provider?: string
  user: string
  assistant: string
}

/** In a subagent's session the prompts look like a person's, but the parent agent wrote them. */
export const isConversation = (log: SessionLog): boolean => log.header.origin !== 'subagent' && !isRawMode(log.presetId)

export function exchangesOf(log: SessionLog): Exchange[] {
  return log.turns.filter(({ attempts }) => attempts.length > 0).map(exchangeOf)
}

function exchangeOf({ startTime, attempts, messages }: Turn): Exchange {
  const providers = new Set(attempts.map(({ header }) => header?.config.provider))
  const said = messages.map(({ message }) => message)
  const prompts = said.filter(isPrompt).map(({ content }) => textOf(content))
  const reply = said.findLast(({ role, content }) => role === 'assistant' && textOf(content).trim())
  return {
    at: startTime,
    provider: providers.size === 1 ? [...providers][0] : undefined,
    user: prompts.join('\n\n').trim(),
    assistant: textOf(reply?.content ?? []).trim(),
  }
}

/** A sample of someone's style needs no more. */
export const SAMPLE_BYTES = 600
const KEPT_PROMPTS = 24

/** What an earlier session contributes, small enough to keep in memory. */
export const Digest = v.object({
  sessionId: v.string(),
  /** Everyone who served a turn; `null` stands for a turn without a single provider. */
  providers: v.array(v.nullable(v.string())),
  /** The latest human prompts, masked, oldest first. */
  prompts: v.array(v.object({ text: v.string(), provider: v.string(), at: v.number() })),
})
export type Digest = v.InferOutput<typeof Digest>

export function digestOf(sessionId: string, exchanges: readonly Exchange[], forgottenAt: number): Digest {
  const prompts = exchanges
    .flatMap(({ user, provider, at }) => (user && provider && at > forgottenAt ? [{ text: user, provider, at }] : []))
    .slice(-KEPT_PROMPTS)
    .map((prompt) => ({ ...prompt, text: maskAndCut(prompt.text, SAMPLE_BYTES) }))
  return { sessionId, providers: [...new Set(exchanges.map(({ provider }) => provider ?? null))], prompts }
}

export function lastPromptTime(digest: Digest): number {
  return digest.prompts.at(-1)?.at ?? 0
}
