import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'

const LOG_NAME = /^session(?:\.v(\d+))?\.jsonl(?:\.zstd)?$/

export const dshHome = (): string => process.env.DSH_HOME || join(homedir(), '.dsh')
export const sessionsRoot = (): string => join(dshHome(), 'sessions')

function foldersIn(parent: string): string[] {
  if (!existsSync(parent)) return []
  const entries = readdirSync(parent, { withFileTypes: true })
  return entries.filter((entry) => !entry.isFile()).map((entry) => join(parent, entry.name))
}

export function sessionFolders(): string[] {
  return foldersIn(sessionsRoot()).flatMap(foldersIn)
}

export function folderOfSession(id: string): string | undefined {
  const name = id.replace(/[^\w.-]/g, (unit) => `~${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`)
  return foldersIn(sessionsRoot())
    .map((project) => join(project, name))
    .find(existsSync)
}

/** When dsh continues an old session it writes a newer format beside the old file, so the highest one counts. */
export function logInFolder(folder: string): string | undefined {
  const formatOf = (name: string) => Number(LOG_NAME.exec(name)?.[1] ?? 0)
  const names = readdirSync(folder).filter((name) => LOG_NAME.test(name))
  const [newest] = names.sort((a, b) => formatOf(b) - formatOf(a))
  return newest && join(folder, newest)
}
