import type { LogEvent } from '../core/log/events.ts'
import type { Context } from './context.ts'
import type { Call } from './llm.ts'
import { type LiveSession, liveSession } from './session-source.ts'

export interface TurnCall {
  sessionId: string
  turn: number
  provider: string
}

/** Outside any context, so that a config edit in mid-turn does not lose the turn. */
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
