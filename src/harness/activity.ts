import type { LogEvent } from '../core/log/events.ts'
import type { Context } from './context.ts'
import type { LiveSession } from './session-source.ts'

/** Hears each turn of a person's session begin. `listener` runs inside dsh's append and must not throw. */
export function onTurnStart(ctx: Context, listener: (sessionId: string) => void): void {
  ctx.on('session/event', (session: LiveSession, event: LogEvent) => {
    if (event.type === 'turn/start' && session.header.origin !== 'subagent') listener(session.id)
  })
}

export function archivedSessionIds(ctx: Context): ReadonlySet<string> {
  return new Set(ctx.get<{ archivedSessionIds?: readonly string[] }>('workspaceRegistry')?.archivedSessionIds)
}

/** Writes to dsh's own log, which a logger plugin can print. */
export function logInfo(ctx: Context, line: string): void {
  ;(ctx as { logger?: { info(format: string, value: string): void } }).logger?.info('%s', line)
}
