import type { SessionHeader } from '../log/index.ts'
import { liveSession, type LiveSession, type SessionsContext } from './session-source.ts'

export interface SessionSummary {
  id: string
  title?: string
  /** The last prompt, else the creation: the order of dsh's own list. */
  updatedAt: number
  cwd?: string
  archived: boolean
  subagent: boolean
  /** Known to have had no turn. */
  blank: boolean
}

interface Projected {
  values: { title?: string | null; sessionListMetadata?: { blank?: boolean; lastPromptAt?: number | null } }
}

/** What dsh has already worked out about a session. It is only a hint, so a failure leaves it out. */
function projected(ctx: SessionsContext, header: SessionHeader): Projected['values'] {
  const live = liveSession(ctx, header.id)
  const projections = ctx.get('sessionProjections') as { snapshot(session: LiveSession): Projected } | undefined
  const cache = ctx.get('sessionProjectionCache') as
    | { cachedSnapshot(header: SessionHeader): Projected | undefined }
    | undefined
  try {
    return (live ? projections?.snapshot(live) : cache?.cachedSnapshot(header))?.values ?? {}
  } catch {
    return {}
  }
}

export async function listSessions(ctx: SessionsContext): Promise<SessionSummary[]> {
  const query = ctx.get('sessionQuery') as { listSessions(): Promise<{ header: SessionHeader }[]> } | undefined
  const registry = ctx.get('workspaceRegistry') as { archivedSessionIds?: readonly string[] } | undefined
  const records = (await query?.listSessions()) ?? []
  const archived = new Set(registry?.archivedSessionIds)
  const summaries = records.map(({ header }): SessionSummary => {
    const { title, sessionListMetadata } = projected(ctx, header)
    return {
      id: header.id,
      title: title ?? undefined,
      updatedAt: Math.max(header.createdAt ?? 0, sessionListMetadata?.lastPromptAt ?? 0),
      cwd: header.cwd,
      archived: archived.has(header.id),
      subagent: header.origin === 'subagent',
      blank: sessionListMetadata?.blank === true,
    }
  })
  return summaries.sort((a, b) => b.updatedAt - a.updatedAt)
}
