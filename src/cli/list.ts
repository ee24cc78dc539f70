import { statSync } from 'node:fs'
import { basename } from 'node:path'
import { errorMessage } from '../core/error-message.ts'
import { optionalText } from '../core/log/events.ts'
import { cachedTitles } from './cached-titles.ts'
import type { Command } from './command.ts'
import { logInFolder, sessionFolders, sessionsRoot } from './home.ts'
import { readHead } from './log-head.ts'
import { oneLine, paint, table, warn, write, writeJson } from './terminal.ts'

interface Listed {
  id: string
  updatedAt: number
  title: string
  cwd: string
  subagent: boolean
  path: string
}

async function describe(folder: string, cachedTitle: ReturnType<typeof cachedTitles>): Promise<Listed[]> {
  try {
    const path = logInFolder(folder)
    if (!path) return []
    const { header, titleInHead } = await readHead(path)
    const title = cachedTitle(header) ?? titleInHead
    const updatedAt = Math.round(statSync(path).mtimeMs)
    const cwd = optionalText(header.cwd) ?? ''
    return [{ id: header.id, updatedAt, title, cwd, subagent: header.origin === 'subagent', path }]
  } catch (error) {
    warn(`${basename(folder)}: ${errorMessage(error)}`)
    return []
  }
}

function localTime(time: number): string {
  const date = new Date(time)
  return new Date(time - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ')
}

export const list: Command = {
  summary: 'List the sessions under the dsh home, newest first',
  operands: [],
  options: { json: { type: 'boolean' } },
  help: [['--json', 'Print JSON']],
  async run(_, flags) {
    const sessions: Listed[] = []
    const cachedTitle = cachedTitles()
    for (const folder of sessionFolders()) sessions.push(...(await describe(folder, cachedTitle)))
    sessions.sort((a, b) => b.updatedAt - a.updatedAt)
    if (flags.json) return writeJson(sessions)
    if (sessions.length === 0)
      return warn(`There is no session under ${sessionsRoot()}. Set DSH_HOME if it is elsewhere.`)
    const rows = sessions.map(({ id, updatedAt, cwd, title, subagent }) =>
      [id, localTime(updatedAt), cwd, subagent ? `(subagent) ${title}` : title].map(oneLine),
    )
    const [heading, ...rest] = table([['Session', 'Updated', 'Folder', 'Title'], ...rows])
    return write(`${[paint('bold', heading), ...rest].join('\n')}\n`)
  },
}
