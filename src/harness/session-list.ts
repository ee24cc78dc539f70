import { existsSync } from 'node:fs'
import type { SessionHeader, SessionLog } from '../core/log/index.ts'
import { type Context, requireService } from './context.ts'
import { reportFollowFailure } from './session-mirror.ts'
import { liveSession, type LiveSession } from './session-source.ts'

export interface SessionSummary {
  id: string
  title?: string
  /** When the last prompt was sent, or else when the session was created. dsh's own list is in this order. */
  updatedAt: number
  cwd?: string
  archived: boolean
  subagent: boolean
  /** The session is known to have had no turn. */
  blank: boolean
}

interface Projected {
  values: { title?: string | null; sessionListMetadata?: { blank?: boolean; lastPromptAt?: number | null } }
}

/** dsh 0.1.5 takes the number of inherited events after the header, where 0.2.1 takes a list of keys. */
type CacheReader = (header: SessionHeader, inheritedEventCount?: number) => Projected | undefined

interface ProjectionCache {
  cachedSnapshot: CacheReader
  /** From dsh 0.1.5 on: the title of a session that an older dsh wrote. */
  cachedPredecessorTitle?: CacheReader
}

/** What dsh has already worked out about a stored session, read as its own list reads it. */
function cached(cache: ProjectionCache, header: SessionHeader): Projected | undefined {
  const takesCount = cache.cachedPredecessorTitle?.length === 2
  // A fork's header lacks the number of inherited events. With 0 in its place the cache finds nothing, and the log is
  // read instead.
  const count = takesCount ? 0 : undefined
  return cache.cachedSnapshot(header, count) ?? cache.cachedPredecessorTitle?.(header, count)
}

function projected(ctx: Context, header: SessionHeader): Projected['values'] | undefined {
  const live = liveSession(ctx, header.id)
  const projections = ctx.get<{ snapshot(session: LiveSession): Projected }>('sessionProjections')
  const cache = ctx.get<ProjectionCache>('sessionProjectionCache')
  try {
    return (live ? projections?.snapshot(live) : cache && cached(cache, header))?.values
  } catch (error) {
    // One session's damaged record must not empty the list.
    reportFollowFailure(error)
    return undefined
  }
}

function valuesIn({ title, turns }: SessionLog): Projected['values'] {
  return { title, sessionListMetadata: { blank: turns.length === 0, lastPromptAt: turns.at(-1)?.startTime } }
}

function summarize(header: SessionHeader, values: Projected['values'], archived: ReadonlySet<string>): SessionSummary {
  return {
    id: header.id,
    title: values.title ?? undefined,
    updatedAt: Math.max(header.createdAt ?? 0, values.sessionListMetadata?.lastPromptAt ?? 0),
    cwd: header.cwd,
    archived: archived.has(header.id),
    subagent: header.origin === 'subagent',
    blank: values.sessionListMetadata?.blank === true,
  }
}

/** How many logs one call of `list` reads, for sessions that dsh's cache lacks. The next call reads the next ones. */
const MAX_LOGS_READ = 20

export interface SessionList {
  /** All sessions, newest first. dsh opens every session's file for this, so do not call it on each turn. */
  list(): Promise<SessionSummary[]>
  /** Those of `ids` that have not been deleted, at a cost that does not grow with the number of other sessions. */
  existing(ids: readonly string[]): Promise<Set<string>>
}

interface Persistence {
  /** From dsh 0.1.5 on. */
  stat?(id: string): Promise<object | undefined>
  /** dsh 0.1.0. Undefined where sessions are not files. */
  locate?(header: SessionHeader): { path: string } | undefined
}

export function archivedSessionIds(ctx: Context): ReadonlySet<string> {
  return new Set(ctx.get<{ archivedSessionIds?: readonly string[] }>('workspaceRegistry')?.archivedSessionIds)
}

export async function listHeaders(ctx: Context): Promise<SessionHeader[]> {
  const query = requireService<{ listSessions(): Promise<{ header: SessionHeader }[]> }>(ctx, 'sessionQuery')
  return (await query.listSessions()).map(({ header }) => header)
}

export function createSessionList(ctx: Context, read: (id: string) => Promise<SessionLog | undefined>): SessionList {
  /**
   * Titles and times read from the logs, for sessions that dsh's cache lacks: every fork on 0.1.5, and after an upgrade
   * each session that dsh has not opened yet.
   */
  const fromLogs = new Map<string, Projected['values']>()
  /** The headers from the last listing. A header never changes, so they can be reused. */
  let headers = new Map<string, SessionHeader>()

  async function readHeaders(): Promise<typeof headers> {
    const listed = ctx.get('sessionQuery') ? await listHeaders(ctx) : []
    return (headers = new Map(listed.map((header) => [header.id, header])))
  }

  async function existing(ids: readonly string[]): Promise<Set<string>> {
    const persistence = ctx.get<Persistence>('sessionPersistence')
    let listed: ReturnType<typeof readHeaders> | undefined
    async function exists(id: string): Promise<boolean> {
      if (liveSession(ctx, id)) return true
      if (persistence?.stat) return (await persistence.stat(id)) !== undefined
      const header = headers.get(id)
      const path = header && persistence?.locate?.(header)?.path
      return path ? existsSync(path) : (await (listed ??= readHeaders())).has(id)
    }
    // A session that dsh fails to look up is left out, since it is not known to exist.
    const verdicts = await Promise.all(ids.map((id) => exists(id).catch(() => false)))
    return new Set(ids.filter((_, at) => verdicts[at]))
  }

  async function list(): Promise<SessionSummary[]> {
    const archived = archivedSessionIds(ctx)
    const summaries: SessionSummary[] = []
    let logsRead = 0
    for (const header of (await readHeaders()).values()) {
      const known = projected(ctx, header)
      if (known) fromLogs.delete(header.id)
      else if (!fromLogs.has(header.id) && header.origin !== 'subagent' && logsRead++ < MAX_LOGS_READ) {
        // A log that dsh cannot read is still listed, and opening it gives the reason.
        const log = await read(header.id).catch(() => undefined)
        fromLogs.set(header.id, log ? valuesIn(log) : {})
      }
      summaries.push(summarize(header, known ?? fromLogs.get(header.id) ?? {}, archived))
    }
    return summaries.sort((a, b) => b.updatedAt - a.updatedAt)
  }

  return { existing, list }
}
