import { open } from 'node:fs/promises'
import { basename } from 'node:path'
import { errorMessage } from '../error-message.ts'
import { optionalText } from '../log/events.ts'
import { readLog } from '../log/index.ts'
import type { Command } from './command.ts'
import { logInFolder, sessionFolders, sessionsRoot } from './home.ts'
import { unpackZstd } from './native-zstd.ts'
import { oneLine, paint, table, warn, write, writeJson } from './terminal.ts'

/** dsh names a session during its first turn, so the beginning of the log is enough. */
const HEAD_BYTES = 48 * 1024

interface Listed {
  id: string
  updatedAt: number
  title: string
  cwd: string
  subagent: boolean
  path: string
}

async function describe(folder: string): Promise<Listed[]> {
  try {
    const path = logInFolder(folder)
    if (!path) return []
    const file = await open(path)
    try {
      const { buffer, bytesRead } = await file.read({ buffer: Buffer.allocUnsafe(HEAD_BYTES) })
      const { header, title = '' } = await readLog(buffer.subarray(0, bytesRead), unpackZstd)
      const updatedAt = Math.round((await file.stat()).mtimeMs)
      return [
        {
          id: header.id,
          updatedAt,
          title,
          cwd: optionalText(header.cwd) ?? '',
          subagent: header.origin === 'subagent',
          path,
        },
      ]
    } finally {
      await file.close()
    }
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
    for (const folder of sessionFolders()) sessions.push(...(await describe(folder)))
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
