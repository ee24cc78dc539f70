import type { SuggestConfig } from '../../config.ts'
import type { Masker } from '../../core/redact/index.ts'
import { type Digest, digestOf, lastPromptTime, type QuotedTurn, sessionMasker } from './digest.ts'
import { type Evidence, mayRepeatSecret, typedPrompts, weigh } from './evidence.ts'
import { boundOutcomes, textsOf } from './outcomes.ts'
import { hasServed, hasWritten, isHost, type Recipient } from './recipient.ts'
import type { SuggestRequest } from './routes.ts'
import { byteLength, cut, jsonBytes, maskAndCut, newest } from './sizes.ts'

interface ContextMessage {
  role: 'user' | 'assistant'
  text: string
}

/**
 * The JSON message that the model is sent. The members that change least come first, so that a provider can cache the
 * start.
 */
export interface SuggestionContext {
  userPreferenceMemory: Evidence
  currentSessionFeedback: Evidence
  current: { turns: ContextMessage[]; draft: string; appendToDraft?: true }
  currentCycleSkipped: string[]
}

export interface Sources {
  request: SuggestRequest
  /** Who will receive the context. */
  recipient: Recipient
  quotedTurns: readonly QuotedTurn[]
  /** From `earlierSessions`. */
  earlier: readonly Digest[]
  forgottenAt: number
}

/** The newest other sessions that `host` has served. */
export function earlierSessions(
  digests: readonly Digest[],
  currentId: string,
  host: string | undefined,
  most: number,
): Digest[] {
  return digests
    .filter(({ sessionId, hosts }) => sessionId !== currentId && hosts.some((each) => each === host))
    .sort((a, b) => lastPromptTime(b) - lastPromptTime(a))
    .slice(0, most)
}

/**
 * One masker for all the sources. A secret that is found in any of them, even in a part that is not sent, is masked in
 * all.
 */
export function contextMasker({ request, quotedTurns, earlier }: Sources): Masker {
  const prompts = earlier.flatMap((digest) => digest.prompts.map(({ text }) => text))
  const skipped = request.skipped.map(({ text }) => text)
  return sessionMasker(quotedTurns, [request.draft, skipped, request.outcomes.map(textsOf), prompts])
}

/** Everything that a suggestion request sends, masked and within the limits. Undefined if there is nothing to go on. */
export function buildContext(
  sources: Sources,
  config: SuggestConfig,
  masker = contextMasker(sources),
): SuggestionContext | undefined {
  const { request, recipient, quotedTurns, earlier, forgottenAt } = sources
  // Naming a provider in the config is consent to show it the current session, and no other.
  const isNamed = config.provider !== undefined

  const sendable = quotedTurns.filter(({ at, host }) => at > forgottenAt && (isNamed || isHost(recipient, host)))
  const turns = recentMessages(sendable, config, masker)
  const draft = maskAndCut(masker, request.draft, config.maxDraftBytes)
  if (!draft.trim() && !turns.some(({ role }) => role === 'user')) return undefined

  const outcomes = boundOutcomes(request.outcomes, config, masker).filter(({ at }) => at > forgottenAt)
  const outcomesOf = ({ sessionId }: Digest) => outcomes.filter((outcome) => outcome.sessionId === sessionId)
  const servedOutcomesOf = (digest: Digest) => outcomesOf(digest).filter((item) => hasServed(recipient, item, digest))

  const earlierOutcomes = earlier
    .flatMap((digest) => servedOutcomesOf(digest).filter((outcome) => !mayRepeatSecret(outcome, digest)))
    .sort((a, b) => a.at - b.at)
  const typed = typedPrompts(
    recipient.host,
    earlier.map((digest) => maskedAgain(digest, masker)),
    outcomes,
  )

  const own = digestOf(request.sessionId, quotedTurns, forgottenAt, masker)
  const ownOutcomes = isNamed ? outcomesOf(own) : servedOutcomesOf(own)
  const skipped = request.skipped.filter(({ text, provider }) => isNamed || hasWritten(recipient, text, provider, own))

  return {
    userPreferenceMemory: weigh(typed, earlierOutcomes, config, config.maxPreferenceMemoryBytes),
    currentSessionFeedback: weigh([], ownOutcomes, config, config.maxCurrentFeedbackBytes),
    current: { turns, draft, ...(isTooLongToRepeat(request.draft, config) && { appendToDraft: true }) },
    currentCycleSkipped: newest(
      skipped.map(({ text }) => maskAndCut(masker, text, config.maxCandidateBytes)),
      config.maxCurrentCycleSkipped,
      config.maxCurrentCycleSkippedBytes,
    ),
  }
}

/** A digest was masked with its own session's secrets only, so it is masked again with those of all the sources. */
function maskedAgain(digest: Digest, masker: Masker): Digest {
  return { ...digest, prompts: digest.prompts.map((prompt) => ({ ...prompt, text: masker.redact(prompt.text) })) }
}

/** Whether the draft is too long for the model to repeat it and add to it within the limits. */
function isTooLongToRepeat(draft: string, config: SuggestConfig): boolean {
  return byteLength(draft) > Math.min(config.maxCandidateBytes / 2, config.maxDraftBytes)
}

const MESSAGE_OVERHEAD = jsonBytes({ role: 'assistant', text: '' }) + 2

/** The last human turns and the replies since. Short messages stay whole, and long ones share the room that is left. */
function recentMessages(quotedTurns: QuotedTurn[], config: SuggestConfig, masker: Masker): ContextMessage[] {
  const human = quotedTurns.filter(({ user }) => user)
  const recent = human.slice(-config.maxCurrentTurns)
  const latest = quotedTurns.at(-1)
  // The agent can take turns of its own, and the last of them is what the person answers.
  if (latest && recent.length > 0 && !latest.user) recent.push(latest)

  const messages = recent
    .flatMap(({ user, assistant }): ContextMessage[] => [
      { role: 'user', text: masker.redact(user) },
      { role: 'assistant', text: masker.redact(assistant) },
    ])
    .filter(({ text }) => text)

  let room = config.maxCurrentContextBytes
  const shortestFirst = messages.toSorted((a, b) => a.text.length - b.text.length)
  shortestFirst.forEach((message, index) => {
    message.text = cut(message.text, room / (messages.length - index) - MESSAGE_OVERHEAD)
    room -= jsonBytes(message) + 2
  })
  return messages.filter(({ text }) => text)
}
