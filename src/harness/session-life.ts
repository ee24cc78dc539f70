// Tells when a session is forked, when its log changes, and whether it has been deleted. dsh announces no deletion.
import { readdir, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { newestLog, sessionFolderName, type SessionHeader } from '../core/log/index.ts'
import type { Context } from './context.ts'
import { namesIn } from './safe-writes.ts'
import { listHeaders } from './session-list.ts'
import { liveSession, type LiveSession } from './session-source.ts'

/** dsh emits `session/created` also when it resumes a session. A fork counts as new only if it is younger than this. */
const JUST_FORKED_MS = 30_000

const isFork = ({ parentSession, origin }: SessionHeader): boolean =>
  parentSession !== undefined && origin !== 'subagent'

/** `listener` runs inside dsh's creation of the session and must not throw. */
export function onFork(ctx: Context, listener: (forkId: string, parentId: string) => void): void {
  ctx.on('session/created', ({ id, header }: LiveSession) => {
    if (isFork(header) && Date.now() - (header.createdAt ?? 0) < JUST_FORKED_MS) listener(id, header.parentSession!)
  })
}

export async function forkIds(ctx: Context): Promise<string[]> {
  return (await listHeaders(ctx)).filter(isFork).map(({ id }) => id)
}

/** The folder of all session logs. Undefined where sessions are not files. */
const logRoot = (ctx: Context): string | undefined => ctx.get<{ root?: string }>('sessionPersistence')?.root

/**
 * The path of a session's log, or undefined if it has none. Rejects when that cannot be told. dsh's own look-up also
 * finds nothing for a damaged log or an unmounted disk, so it cannot prove a deletion.
 */
async function findLog(root: string, id: string): Promise<string | undefined> {
  const projects: string[] = []
  for (const name of await readdir(root)) if ((await stat(join(root, name))).isDirectory()) projects.push(name)
  if (projects.length === 0) throw new Error(`${root} is empty, as the folder of a disk that is not mounted would be.`)
  for (const folder of projects.map((project) => join(root, project, sessionFolderName(id)))) {
    const name = newestLog(await namesIn(folder))
    if (name) return join(folder, name)
  }
  return undefined
}

/** Changes whenever any process writes to the session's log. Undefined if there is none to look at. */
export async function logStamp(ctx: Context, id: string): Promise<string | undefined> {
  const root = logRoot(ctx)
  const path = root && (await findLog(root, id).catch(() => undefined))
  const stats = path ? await stat(path).catch(() => undefined) : undefined
  return stats && `${path} ${stats.size} ${stats.mtimeMs}`
}

/** The folder of all session logs, if this session's log is in it now. */
export async function rootHolding(ctx: Context, id: string): Promise<string | undefined> {
  return (await logStamp(ctx, id)) && logRoot(ctx)
}

/**
 * Whether a session has been deleted. `seenIn` is the folder of all logs where its log once was. True only if dsh still
 * uses that folder, and a search of it ended without an error and without the log.
 */
export async function isGone(ctx: Context, id: string, seenIn: string | undefined): Promise<boolean> {
  if (seenIn === undefined || seenIn !== logRoot(ctx) || liveSession(ctx, id)) return false
  return findLog(seenIn, id).then(
    (path) => path === undefined,
    () => false,
  )
}
