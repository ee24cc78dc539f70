// Whether a session's turn is under way, when one begins, and which calls it makes. `Sessions.onTurnEnd` tells of its end.
import type { LogEvent } from '../core/log/events.ts'
import type { Context } from './context.ts'
import type { Call } from './llm.ts'
import { type LiveSession, liveSession } from './session-source.ts'

/** Tells a turn that is under way from one that a crash left open in the log. */
export const isRunning = (ctx: Context, sessionId: string): boolean =>
  ctx.get<{ get(id: string): { status: string } | undefined }>('agents')?.get(sessionId)?.status === 'running'

/** Hears each turn of a person's session begin. `listener` runs inside dsh's append and must not throw. */
export function onTurnStart(ctx: Context, listener: (sessionId: string) => void): void {
  ctx.on('session/event', (session: LiveSession, event: LogEvent) => {
    if (event.type === 'turn/start' && session.header.origin !== 'subagent') listener(session.id)
  })
}

export interface TurnCall {
  sessionId: string
  turn: number
  provider: string
}

/** Each session's current turn. The module holds this, so that it survives a config edit in mid-turn. */
const currentTurns = new WeakMap<LiveSession, number>()

/** Hears each model call of a turn as it is sent, but not a title or a summary. `listener` must not throw. */
export function onTurnCall(ctx: Context, listener: (call: TurnCall) => void): void {
  ctx.on('session/event', (session: LiveSession, { type, data }: LogEvent) => {
    if (type === 'step/start') currentTurns.set(session, (data as { turn: number }).turn)
  })
  function hear(call: Call, next: () => unknown): unknown {
    const session = call.sessionId && !call.purpose ? liveSession(ctx, call.sessionId) : undefined
    const turn = session && currentTurns.get(session)
    if (session && turn) listener({ sessionId: session.id, turn, provider: call.provider })
    return next()
  }
  ctx.on('llm/stream', hear, { global: true })
}
