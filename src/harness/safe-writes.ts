// Writes that survive a kill, a full disk and a second dsh on the same home.
import { mkdir, readdir, rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { writeFile } from 'atomically'
import { check, lock } from 'proper-lockfile'

/** A lock that has not been renewed for this long was left by a process that was killed. */
const STALE_MS = 5000
const LOCK_WAIT_MS = 3 * STALE_MS
const LOCK_RETRY_MS = 15
/** How long a write is tried again while the system says that the file is busy. */
const BUSY_MS = 1000
/** A lock, or the temporary file of this release or an earlier one. The group is the name of the file that it was for. */
const LEFTOVER = /^(.+\.json)\.(?:lock|tmp-\w+|[\w-]{8}\.tmp)$/

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException).code

export function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  // Given a string or bytes, `atomically` mistakes a short write, as on a full disk, for a whole one. Given a stream,
  // it fails.
  return writeFile(path, Readable.from([content]), { mode: 0o600, timeout: BUSY_MS })
}

/**
 * Waits only while another process holds the lock. `proper-lockfile`'s own retries would also wait out a full disk or a
 * missing permission.
 */
async function acquire(path: string, onCompromised: (error: Error) => void): Promise<() => Promise<void>> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 })
  for (const deadline = Date.now() + LOCK_WAIT_MS; Date.now() < deadline; await sleep(LOCK_RETRY_MS)) {
    try {
      return await lock(path, { realpath: false, stale: STALE_MS, onCompromised })
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED') throw error
    }
  }
  throw new Error(`Another dsh keeps ${path} locked.`)
}

/** Keeps other processes from `path` during `access`. Rejects if one took the lock over meanwhile, as it may have written. */
export async function withLock<Result>(path: string, access: () => Promise<Result>): Promise<Result> {
  let loss: Error | undefined
  const release = await acquire(path, (error) => (loss = error))
  // A lock that cannot be released goes stale.
  const result = await access().finally(() => release().catch(() => {}))
  if (loss) throw loss
  return result
}

export const isLocked = (path: string): Promise<boolean> => check(path, { realpath: false, stale: STALE_MS })

/** The names in a folder, which need not exist. */
export function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch((error) => (errorCode(error) === 'ENOENT' ? [] : Promise.reject(error)))
}

/** Removes what killed writers left in `folder`. A writer that is still at work holds the lock, and is waited for. */
export async function removeLeftovers(folder: string): Promise<void> {
  for (const name of await namesIn(folder)) {
    const target = LEFTOVER.exec(name)?.[1]
    if (!target) continue
    await withLock(join(folder, target), async () => name.endsWith('.lock') || rm(join(folder, name), { force: true }))
  }
}
