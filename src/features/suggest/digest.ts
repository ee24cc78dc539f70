import { isPrompt, type Message, type SessionLog, textOf, type Turn } from '../../core/log/index.ts'
import { type Masker, maskerOf } from '../../core/redact/index.ts'
import { type ServedBy, soleHost } from '../../harness/hosts.ts'
import { isRawMode } from './routes.ts'
import { maskAndCut } from './sizes.ts'

/** One turn as a person would quote it: no reasoning, tools, attachments or injected context. */
export interface QuotedTurn {
  /** When the turn began, in epoch milliseconds. */
  at: number
  /** The host that served the turn. Absent if several did, or if that is not known. */
  host?: string
  user: string
  assistant: string
  /**
   * Secrets found outside the turn's prompts, as in a tool's result. A reply may repeat one without the label that
   * reveals it.
   */
  secrets?: string[]
}

/** In a subagent's session the prompts look like a person's, but the parent agent wrote them. */
export const isConversation = (log: SessionLog): boolean => log.header.origin !== 'subagent' && !isRawMode(log.presetId)

export function quotedTurnsOf(log: SessionLog, servedBy: ServedBy): QuotedTurn[] {
  return log.turns.filter(({ attempts }) => attempts.length > 0).map((turn) => quoteTurn(turn, servedBy))
}

/** Cached by message, which never changes, so that a long session is not searched again for each suggestion. */
const secretsByMessage = new WeakMap<Message, string[]>()

function secretsIn(message: Message): string[] {
  if (!secretsByMessage.has(message)) secretsByMessage.set(message, [...maskerOf(message.content).secrets])
  return secretsByMessage.get(message)!
}

function quoteTurn({ startTime, attempts, messages }: Turn, servedBy: ServedBy): QuotedTurn {
  const said = messages.map(({ message }) => message)
  const prompts = said.filter(isPrompt).map(({ content }) => textOf(content))
  const reply = said.findLast(({ role, content }) => role === 'assistant' && textOf(content).trim())
  return {
    at: startTime,
    host: soleHost(attempts.map(servedBy)),
    user: prompts.join('\n\n').trim(),
    assistant: textOf(reply?.content ?? []).trim(),
    secrets: said.filter((message) => !isPrompt(message)).flatMap(secretsIn),
  }
}

/** A masker for `texts` and for the turns of a session, which knows the secrets of all of them. */
export function sessionMasker(quotedTurns: readonly QuotedTurn[], texts: unknown = []): Masker {
  const said = quotedTurns.map(({ user, assistant }) => [user, assistant])
  return maskerOf(
    [said, texts],
    quotedTurns.flatMap(({ secrets = [] }) => secrets),
  )
}

/** The size to which a prompt is cut, which is enough to show someone's style. */
export const SAMPLE_BYTES = 600
const KEPT_PROMPTS = 24

/** What an earlier session contributes, small enough to keep in memory. */
export interface Digest {
  sessionId: string
  /** The hosts that served the session's turns. `null` stands for a turn that has no single, known host. */
  hosts: (string | null)[]
  /** Whether a secret was found anywhere in the session. Its value is never stored. */
  hasSecrets: boolean
  /** The latest human prompts, masked, oldest first. */
  prompts: { text: string; host: string; at: number }[]
}

export function digestOf(
  sessionId: string,
  quotedTurns: readonly QuotedTurn[],
  forgottenAt: number,
  masker = sessionMasker(quotedTurns),
): Digest {
  const prompts = quotedTurns
    .flatMap(({ user, host, at }) => (user && host && at > forgottenAt ? [{ text: user, host, at }] : []))
    .slice(-KEPT_PROMPTS)
    .map((prompt) => ({ ...prompt, text: maskAndCut(masker, prompt.text, SAMPLE_BYTES) }))
  const hosts = [...new Set(quotedTurns.map(({ host }) => host ?? null))]
  return { sessionId, hosts, hasSecrets: masker.secrets.size > 0, prompts }
}

export function lastPromptTime(digest: Digest): number {
  return digest.prompts.at(-1)?.at ?? 0
}
