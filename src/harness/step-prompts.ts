import { type Context, requireService } from './context.ts'
import { type CallMessage, isHuman } from './llm.ts'
import type { Agent } from './modes.ts'

/**
 * Gives a reader of how many human messages a session's current step took in, at least 1. An adapter cannot see that:
 * to it, two messages sent together look like one whose turn failed and a new one.
 */
export function countStepPrompts(ctx: Context): (sessionId: string) => number {
  const agents = requireService<{ get(id: string): Agent }>(ctx, 'agents')
  const counts = new WeakMap<Agent, number>()
  ctx.on('agent/pre-step', ({ agent, messages }: { agent: Agent; messages: CallMessage[] }, next: () => unknown) => {
    counts.set(agent, messages.filter(isHuman).length)
    return next()
  })
  return (sessionId) => counts.get(agents.get(sessionId)) || 1
}
