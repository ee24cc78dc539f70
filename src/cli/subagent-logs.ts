import { dirname } from 'node:path'
import { errorMessage } from '../core/error-message.ts'
import type { SessionLog } from '../core/log/index.ts'
import { folderOfSession, logInFolder, sessionFolders } from './home.ts'
import { readHead } from './log-head.ts'
import { openLog } from './open-log.ts'
import { warn } from './terminal.ts'

/** The logs of a stored session's subagents, at any depth. They are sought in its workspace, which they share. */
export async function storedSubagents(id: string): Promise<SessionLog[]> {
  const own = folderOfSession(id)
  const children = new Map<string | undefined, { id: string; path: string }[]>()
  for (const folder of sessionFolders().filter((each) => own && dirname(each) === dirname(own))) {
    try {
      const path = logInFolder(folder)
      const header = path && (await readHead(path)).header
      if (header && header.origin === 'subagent')
        children.getOrInsert(header.parentSession, []).push({ id: header.id, path })
    } catch {
      // Without a header, nothing ties this log to the session. `list` and `usage` name it.
    }
  }
  const family = new Set([id])
  const logs: SessionLog[] = []
  for (const parent of family) {
    for (const child of children.get(parent) ?? []) {
      if (family.has(child.id)) continue
      family.add(child.id)
      await openLog(child.path).then(
        (log) => logs.push(log),
        (error: unknown) => warn(`${errorMessage(error)} This subagent is left out.`),
      )
    }
  }
  return logs
}
