// Hooks on the step, dsh's unit of one model call. In a preset's row they hear only that preset's sessions.
import { type Context, requireService } from './context.ts'
import { type CallMessage, isHuman } from './llm.ts'
import type { Agent } from './modes.ts'

export interface Step {
  agent: Agent & { session: { header: { cwd?: string }; deriveMessages(): CallMessage[] } }
  /** What the step took from the session's inbox. */
  messages: CallMessage[]
  /** From 1 within its turn. */
  step: number
  signal: AbortSignal
}

type Decision = { kind: 'reject' } | { kind: 'enter'; messages: CallMessage[] }

/** A message of ours for the model. dsh shows it as a folded context row. */
export function contextMessage(text: string, source: { kind: string }): CallMessage & { id: string } {
  return { id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** Lets `edit` change the messages that a step with a human message adds, after any compaction before that step. */
export function editPromptedSteps(
  ctx: Context,
  edit: (entering: CallMessage[], step: Step) => Promise<CallMessage[]>,
): void {
  ctx.on('agent/pre-step', async (step: Step, next: () => Promise<Decision>): Promise<Decision> => {
    const decision = await next()
    if (decision.kind === 'reject' || !decision.messages.some(isHuman)) return decision
    return { ...decision, messages: await edit(decision.messages, step) }
  })
}

/**
 * Lets only a human message lead to a model call: not a tool result, injected context or the next round of a `/goal`,
 * which a model without tools could never declare finished.
 */
export function callOnlyForHumans(ctx: Context): void {
  ctx.on('agent/pre-step', async ({ agent, messages, step }: Step, next: () => Promise<Decision>) => {
    // On newer dsh, a turn that starts with no message at all is the user's retry.
    if (messages.some(isHuman) || (step === 1 && messages.length === 0)) return next()
    // After an answer, an empty step completes the turn. Otherwise only a rejection ends it.
    const isAnswered = step > 1 && agent.session.deriveMessages().at(-1)?.role === 'assistant'
    return isAnswered ? { kind: 'enter', messages: [] } : { kind: 'reject' }
  })
}

/** A throw from `check` fails the turn before anything is sent, and after the user's message has been logged. */
export function beforeEachCall(ctx: Context, check: () => unknown): void {
  ctx.on('agent/request', (_request: unknown, next: () => unknown) => {
    check()
    return next()
  })
}

/**
 * Gives a reader of how many human messages a session's current step took in, at least 1. An adapter cannot see that:
 * to it, two messages sent together look like one whose turn failed and a new one.
 */
export function countStepPrompts(ctx: Context): (sessionId: string) => number {
  const agents = requireService<{ get(id: string): Agent }>(ctx, 'agents')
  const counts = new WeakMap<Agent, number>()
  ctx.on('agent/pre-step', ({ agent, messages }: Step, next: () => unknown) => {
    counts.set(agent, messages.filter(isHuman).length)
    return next()
  })
  return (sessionId) => counts.get(agents.get(sessionId)) || 1
}
