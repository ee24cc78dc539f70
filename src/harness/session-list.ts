import { existsSync } from 'node:fs'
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

function summarize(ctx: SessionsContext, headers: Iterable<SessionHeader>): SessionSummary[] {
  const registry = ctx.get('workspaceRegistry') as { archivedSessionIds?: readonly string[] } | undefined
  const archived = new Set(registry?.archivedSessionIds)
  const summaries = Array.from(headers, (header): SessionSummary => {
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

export interface SessionList {
  /** Newest first. dsh opens every session's file for this, so it is not for each turn. */
  list(): Promise<SessionSummary[]>
  /** Those of `ids` that have not been deleted, at a cost that does not grow with the number of other sessions. */
  existing(ids: readonly string[]): Promise<Set<string>>
}

interface Persistence {
  /** Newer dsh. */
  stat?(id: string): Promise<object | undefined>
  /** dsh 0.1.0. Undefined where sessions are not files. */
  locate?(header: SessionHeader): { path: string } | undefined
}

export function createSessionList(ctx: SessionsContext): SessionList {
  /** As last listed. A header never changes. */
  let headers = new Map<string, SessionHeader>()

  async function readHeaders(): Promise<typeof headers> {
    const query = ctx.get('sessionQuery') as { listSessions(): Promise<{ header: SessionHeader }[]> } | undefined
    const records = (await query?.listSessions()) ?? []
    return (headers = new Map(records.map(({ header }) => [header.id, header])))
  }

  async function existing(ids: readonly string[]): Promise<Set<string>> {
    const persistence = ctx.get('sessionPersistence') as Persistence | undefined
    let listed: ReturnType<typeof readHeaders> | undefined
    async function exists(id: string): Promise<boolean> {
      if (liveSession(ctx, id)) return true
      if (persistence?.stat) return (await persistence.stat(id)) !== undefined
      const header = headers.get(id)
      const path = header && persistence?.locate?.(header)?.path
      return path ? existsSync(path) : (await (listed ??= readHeaders())).has(id)
    }
    // One that dsh cannot look at is not known to exist.
    const verdicts = await Promise.all(ids.map((id) => exists(id).catch(() => false)))
    return new Set(ids.filter((_, at) => verdicts[at]))
  }

  return { existing, list: async () => summarize(ctx, (await readHeaders()).values()) }
}
