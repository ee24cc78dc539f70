import type { CompletionBody } from '../../endpoint/body.ts'
import { type Attempt, isPrompt, surfaceBefore } from '../../log/index.ts'
import { readConversation } from './conversation.ts'
import { geminiBody, roundsToDrop, type Template } from './prompt.ts'
import { readGeminiRecord } from './record.ts'

export interface GeminiRequest extends Template {
  body: CompletionBody
  /** How many of the oldest rounds the prompt left out. */
  dropped: number
  /**
   * Where the prefix and postfix come from. Only `own-record` is certain: an attempt that did not complete has none,
   * so those of an earlier answer are taken, or else those of the config.
   */
  basis: 'own-record' | 'earlier-record' | 'config'
}

/** The request of a past attempt on the Gemini route, made by the code that sends one. */
export function rebuildGeminiRequest(attempt: Attempt, configured: Template): GeminiRequest {
  const entries = surfaceBefore(attempt)
  const messages = entries.map(({ message }) => message)
  const { model = '', maxTokens = 0, stop: stops = [] } = attempt.header?.config ?? {}
  const own = readGeminiRecord(attempt.message?.source.replayState)
  const earlier = messages.map(({ source }) => readGeminiRecord(source.replayState)).findLast(Boolean)
  const { postfix } = own ?? earlier ?? configured
  const asked = entries.filter(
    ({ turn, step, message }) => turn === attempt.turn && step === attempt.step && isPrompt(message),
  )

  const conversation = readConversation(messages, own?.questions ?? Math.max(1, asked.length), postfix)
  const prefix = own?.prefix ?? conversation.prefix ?? configured.prefix
  const budget = (attempt.context?.contextWindow ?? Infinity) - maxTokens
  const dropped = own?.dropped ?? roundsToDrop(conversation, { prefix, postfix }, budget)
  const body = geminiBody(conversation, { prefix, postfix, dropped }, { model, maxTokens, stops })
  const fallback = earlier ? 'earlier-record' : 'config'
  return { body, prefix, postfix, dropped, basis: own ? 'own-record' : fallback }
}
