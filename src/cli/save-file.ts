import { accessSync, constants, realpathSync, statSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { Readable } from 'node:stream'
import { errorMessage } from '../core/error-message.ts'
import { isLogName } from '../core/log/index.ts'
import { holdsLog } from './log-guard.ts'

async function writeAtomically(path: string, text: string): Promise<void> {
  // `atomically` is loaded this late because it handles SIGINT, and Ctrl+C would then have to wait until a long log is
  // read.
  const atomically = await import('atomically')
  // When a write exceeds the file size limit, `atomically` would end the process on this signal before the error is
  // reported.
  process.on('SIGXFSZ', () => {})
  // Given a string, `atomically` mistakes a short write, as on a full disk, for a whole one. Given a stream, it fails.
  await atomically.writeFile(path, Readable.from([text]))
}

async function save(path: string, text: string): Promise<void> {
  const existing = statSync(path, { throwIfNoEntry: false })
  // A pipe or a device has no content to lose, and a rename would put a file in its place.
  if (existing && !existing.isFile()) return writeFile(path, text)
  const target = existing ? realpathSync(path) : path
  if (existing && holdsLog(target)) throw new Error('It is a session log, or is packed like one. Choose another name.')
  // dsh would read even a new file of such a name in place of the log beside it.
  if (isLogName(basename(target).toLowerCase())) throw new Error('That is the name of a session log. Choose another.')
  // An atomic write would make a missing folder, replace a read-only file, and retry a refusal for seconds.
  accessSync(dirname(target), constants.W_OK)
  if (existing) accessSync(target, constants.W_OK)
  await writeAtomically(target, text)
}

/** Writes the whole text or changes nothing, and never replaces a session log. */
export async function saveFile(path: string, text: string): Promise<void> {
  try {
    await save(path, text)
  } catch (error) {
    throw new Error(`${path} was not written: ${errorMessage(error)}`, { cause: error })
  }
}
