import { createReadStream, existsSync, statSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { errorMessage } from '../core/error-message.ts'
import { checkLogSize } from '../core/log/error.ts'
import { readLog, type SessionLog } from '../core/log/index.ts'
import type { EventListener } from '../core/log/lines.ts'
import { folderOfSession, logInFolder, sessionsRoot } from './home.ts'
import { unpackZstd } from './native-zstd.ts'
import { warn } from './terminal.ts'

const PROGRESS_AFTER_MS = 500

/** The file that a path, a session's folder or a session's id stands for. */
function locateLog(name: string): string {
  const path = existsSync(name) ? name : folderOfSession(name)
  if (!path) throw new Error(`No such file, and no such session under ${sessionsRoot()}.`)
  const file = statSync(path).isDirectory() ? logInFolder(path) : path
  if (!file) throw new Error('The folder holds no session log.')
  return file
}

async function collect(stream: AsyncIterable<Buffer<ArrayBuffer>>): Promise<Uint8Array> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of stream) {
    checkLogSize((size += chunk.length))
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

async function bytesOf(name: string): Promise<Uint8Array> {
  if (name === '-') return collect(process.stdin)
  const path = locateLog(name)
  const stats = statSync(path)
  checkLogSize(stats.size)
  return stats.isFile() ? readFile(path) : collect(createReadStream(path))
}

/** Reads LOG, showing progress on a terminal. Its errors and notices name it. */
export async function openLog(name: string, onEvent?: EventListener): Promise<SessionLog> {
  const label = name === '-' ? 'standard input' : name
  const quietUntil = performance.now() + PROGRESS_AFTER_MS
  let shownPercent = -1
  function onProgress(share: number): void {
    const percent = Math.floor(share * 100)
    if (!process.stderr.isTTY || percent === shownPercent || performance.now() < quietUntil) return
    process.stderr.write(`\rReading ${(shownPercent = percent)}%`)
  }
  let log: SessionLog
  try {
    log = await readLog(await bytesOf(name), unpackZstd, onProgress, onEvent)
  } catch (error) {
    throw new Error(`${label}: ${errorMessage(error)}`, { cause: error })
  } finally {
    if (shownPercent >= 0) process.stderr.write('\r\x1b[K')
  }
  if (log.tornAtLine) warn(`${label}: The log is cut off at line ${log.tornAtLine}. What comes before was read.`)
  return log
}
