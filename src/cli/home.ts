import { existsSync, readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { newestLog, sessionFolderName } from '../core/log/index.ts'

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
  return foldersIn(sessionsRoot())
    .map((project) => join(project, sessionFolderName(id)))
    .find(existsSync)
}

export function logInFolder(folder: string): string | undefined {
  const newest = newestLog(readdirSync(folder))
  return newest && join(folder, newest)
}
