// Reads every log of a dsh home, one at a time, and gives each model call once.
import { readFileSync, statSync } from 'node:fs'
import { dirname } from 'node:path'
import { errorMessage } from '../core/error-message.ts'
import { checkLogSize } from '../core/log/error.ts'
import { readLog, type SessionLog } from '../core/log/index.ts'
import { type LoggedCall, loggedCalls } from '../core/usage/billed.ts'
import { folderOfSession, logInFolder, sessionFolders } from './home.ts'
import { unpackZstd } from './native-zstd.ts'

/** A file that could not be read, or only in part. */
export interface Damage {
  path: string
  message: string
}

export interface HomeListener {
  /** May be called twice for a fork: with its own calls, and with those that no other log has any more. */
  onCalls(log: SessionLog, calls: LoggedCall[]): void
  onDamage(damage: Damage): void
}

/** The same for a call and for a fork's copy of it. It leaves out the `seq`, which changes with the log's format. */
function callKey({ entry, tokens }: LoggedCall): string {
  const own = entry.kind === 'attempt' ? `${entry.attempt} ${entry.message?.id}` : entry.kind
  return `${entry.time} ${entry.turn} ${entry.step} ${own} ${tokens?.input} ${tokens?.output}`
}

const ownCalls = (log: SessionLog) => loggedCalls(log).filter(({ entry }) => !entry.inherited)

async function readFolder(folder: string, onDamage: HomeListener['onDamage']): Promise<SessionLog | undefined> {
  let path = folder
  try {
    const file = logInFolder(folder)
    if (!file) return undefined
    checkLogSize(statSync((path = file)).size)
    const log = await readLog(readFileSync(path), unpackZstd)
    if (log.tornAtLine)
      onDamage({ path, message: `The log is cut off at line ${log.tornAtLine}. What comes before counts.` })
    return log
  } catch (error) {
    onDamage({ path, message: `${errorMessage(error)} It is left out.` })
    return undefined
  }
}

async function* readAgain(folders: string[]): AsyncGenerator<SessionLog> {
  for (const folder of folders) {
    const log = await readFolder(folder, () => {})
    if (log) yield log
  }
}

/**
 * Gives the inherited calls of forks whose parent is deleted or damaged. Two such forks share those calls, and an
 * ancestor that is still there has counted some. A fork keeps its parent's workspace, so ancestors are sought there.
 */
async function countOrphans(orphans: string[], folders: string[], onCalls: HomeListener['onCalls']): Promise<void> {
  const uncounted = new Set<string>()
  for await (const log of readAgain(orphans)) {
    for (const call of loggedCalls(log)) if (call.entry.inherited) uncounted.add(callKey(call))
  }
  const workspaces = new Set(orphans.map((folder) => dirname(folder)))
  for await (const log of readAgain(folders.filter((folder) => workspaces.has(dirname(folder))))) {
    for (const call of ownCalls(log)) uncounted.delete(callKey(call))
  }
  for await (const log of readAgain(orphans)) {
    onCalls(
      log,
      loggedCalls(log).filter((call) => call.entry.inherited && uncounted.delete(callKey(call))),
    )
  }
}

/** Returns how many logs were read. */
export async function readHome({ onCalls, onDamage }: HomeListener): Promise<number> {
  const folders = sessionFolders()
  const unread = new Set<string | undefined>()
  const forks: { folder: string; parent: string | undefined }[] = []
  for (const folder of folders) {
    const log = await readFolder(folder, onDamage)
    if (!log) unread.add(folder)
    else onCalls(log, ownCalls(log))
    if (log?.attempts[0]?.inherited) forks.push({ folder, parent: log.header.parentSession })
  }
  const isOrphan = ({ parent }: (typeof forks)[number]) => {
    const folder = typeof parent === 'string' ? folderOfSession(parent) : undefined
    return folder === undefined || unread.has(folder)
  }
  await countOrphans(
    forks.filter(isOrphan).map(({ folder }) => folder),
    folders,
    onCalls,
  )
  return folders.length - unread.size
}
