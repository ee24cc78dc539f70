// Where each generation of dsh keeps a session's events. No call here resumes or changes a session.
import type { LogEvent } from '../core/log/events.ts'
import type { SessionHeader } from '../core/log/index.ts'
import type { Context } from './context.ts'

export interface LiveSession {
  id: string
  header: SessionHeader
  seq: number
  /** On dsh 0.1.0. */
  events?: readonly LogEvent[]
}

interface Snapshot {
  header: SessionHeader
  events: readonly LogEvent[]
}

interface Query {
  observeSession?(id: string, options: { projectionMode: 'none' }): Promise<Snapshot & Disposable>
}

interface Persistence {
  supportsRawArtifacts?: boolean
  readRaw(id: string): Promise<{ content: string } | undefined>
  inspect(id: string): Promise<{ meta: SessionHeader; events: readonly LogEvent[] }>
}

export function liveSession(ctx: Context, id: string): LiveSession | undefined {
  return ctx.get<{ get(id: string): LiveSession | undefined }>('sessions')?.get(id)
}

/**
 * Whether dsh has `observeSession`, as from 0.1.5 on. It then caches stored sessions itself, so asking again is cheap,
 * and notices a deletion.
 */
export function canObserve(ctx: Context): boolean {
  return ctx.get<Query>('sessionQuery')?.observeSession !== undefined
}

/** A session's events, or with `acceptText` its stored text where that is faster. Undefined for an unknown id. */
export async function fetchSession(
  ctx: Context,
  id: string,
  acceptText: boolean,
): Promise<Snapshot | string | undefined> {
  const live = liveSession(ctx, id)
  if (live?.events) return { header: live.header, events: live.events }
  const query = ctx.get<Query>('sessionQuery')
  const persistence = ctx.get<Persistence>('sessionPersistence')
  try {
    if (query?.observeSession) {
      using lease = await query.observeSession(id, { projectionMode: 'none' })
      return { header: lease.header, events: lease.events }
    }
    if (!persistence) return undefined
    if (acceptText && persistence.supportsRawArtifacts) return (await persistence.readRaw(id))?.content
    const { meta, events } = await persistence.inspect(id)
    return { header: meta, events }
  } catch (error) {
    const { code, message } = error as { code?: string; message?: string }
    if (code === 'SESSION_QUERY_SESSION_NOT_FOUND' || message === `session "${id}" not found`) return undefined
    throw error
  }
}
