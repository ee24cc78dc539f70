// Hooks on the step, dsh's unit of one model call. In a preset's row they hear only that preset's sessions.
import type { Message } from '../core/log/index.ts'
import { isPrompt } from '../core/log/messages.ts'
import { type Context, requireService } from './context.ts'
import { type AdapterChunk, type Call, failedFinish } from './llm.ts'
import type { Agent } from './modes.ts'

export interface Step {
  agent: Agent & { session: { header: { cwd?: string; version: number }; deriveMessages(): Message[] } }
  /** What the step took from the session's inbox. */
  messages: Message[]
  /** From 1 within its turn. */
  step: number
  signal: AbortSignal
}

type Decision = { kind: 'reject' } | { kind: 'enter'; messages: Message[] }

const agentsOf = (ctx: Context) => requireService<{ get(id: string): Agent | undefined }>(ctx, 'agents')

/** A message of ours for the model. dsh shows it as a folded context row. */
export function contextMessage(text: string, source: { kind: string }): Message & { id: string } {
  return { id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** The kind of source that our own messages have in log format 4, and that dsh gives them when it converts a log. */
export const OWN_KIND = 'plugin:dsh-promptlab'
/**
 * The source of our own messages in log formats before 4. dsh refuses to convert a log with a kind that it does not
 * know.
 */
export const OWN_EARLY_SOURCE = { kind: 'plugin', plugin: 'dsh-promptlab' }

export const ownSource = ({ agent }: Step): { kind: string } =>
  agent.session.header.version < 4 ? OWN_EARLY_SOURCE : { kind: OWN_KIND }

export const isOwnMessage = ({ source }: Message): boolean =>
  source?.kind === OWN_KIND || source?.plugin === OWN_EARLY_SOURCE.plugin

/** Lets `edit` change the messages that a step with a human message adds, after any compaction before that step. */
export function editPromptedSteps(ctx: Context, edit: (entering: Message[], step: Step) => Promise<Message[]>): void {
  ctx.on('agent/pre-step', async (step: Step, next: () => Promise<Decision>): Promise<Decision> => {
    const decision = await next()
    if (decision.kind === 'reject' || !decision.messages.some(isPrompt)) return decision
    return { ...decision, messages: await edit(decision.messages, step) }
  })
}

/**
 * From dsh 0.2.1-rc.3 on, the Continue button sends this empty message. That is from dsh's guides, and has not been
 * run.
 */
const isRetry = ({ source }: Message): boolean => source?.kind === 'retry'

/**
 * Lets only a human message lead to a model call: not a tool result, injected context or the next round of a `/goal`,
 * which a model without tools could never declare finished.
 */
export function callOnlyForHumans(ctx: Context): void {
  ctx.on('agent/pre-step', async ({ agent, messages, step }: Step, next: () => Promise<Decision>) => {
    if (messages.some((message) => isPrompt(message) || isRetry(message))) return next()
    // After an answer, an empty step completes the turn. Otherwise only a rejection ends it.
    const isAnswered = step > 1 && agent.session.deriveMessages().at(-1)?.role === 'assistant'
    return isAnswered ? { kind: 'enter', messages: [] } : { kind: 'reject' }
  })
}

/**
 * Fails every model call of a session for which `reasonOf` gives a reason, before anything is sent: its turns, its
 * title and its compaction. The refusal comes this late because, from dsh 0.1.5 on, failing in an earlier hook would
 * keep the user's message out of the log.
 */
export function refuseCalls(ctx: Context, reasonOf: (agent: Agent) => string | undefined): void {
  async function* refusal(message: string): AsyncGenerator<AdapterChunk> {
    yield failedFinish({ code: 'INVALID_REQUEST', message })
  }
  function guard({ sessionId }: Call, next: () => AsyncIterable<AdapterChunk>): AsyncIterable<AdapterChunk> {
    const agent = sessionId === undefined ? undefined : agentsOf(ctx).get(sessionId)
    const reason = agent && reasonOf(agent)
    return reason ? refusal(reason) : next()
  }
  ctx.on('llm/stream', guard, { prepend: true, global: true })
}

/**
 * Gives a function that counts the human messages in a session's current step, at least 1. An adapter cannot count them
 * itself: two messages that were sent together look the same as one whose turn failed, followed by a new one.
 */
export function countStepPrompts(ctx: Context): (sessionId: string) => number {
  const counts = new WeakMap<Agent, number>()
  ctx.on('agent/pre-step', ({ agent, messages }: Step, next: () => unknown) => {
    counts.set(agent, messages.filter(isPrompt).length)
    return next()
  })
  return (sessionId) => counts.get(agentsOf(ctx).get(sessionId)!) || 1
}
