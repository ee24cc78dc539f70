import type { LogEvent } from '../core/log/events.ts'
import type { Context } from './context.ts'
import { fetchSession } from './session-source.ts'

/** A session's events as dsh holds them, each at the position of its `seq`. Empty for an unknown id. */
export async function readRawEvents(ctx: Context, id: string): Promise<readonly LogEvent[]> {
  const source = await fetchSession(ctx, id, false)
  return typeof source === 'object' ? source.events : []
}
