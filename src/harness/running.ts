import type { Context } from './context.ts'

/** Tells a turn that is under way from one that a crash left open in the log. */
export const isRunning = (ctx: Context, sessionId: string): boolean =>
  ctx.get<{ get(id: string): { status: string } | undefined }>('agents')?.get(sessionId)?.status === 'running'
