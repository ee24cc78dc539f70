// A rename can stand anywhere in a log. dsh caches each session's current title, which saves reading every log whole.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { optionalText } from '../core/log/events.ts'
import type { SessionHeader } from '../core/log/index.ts'
import { dshHome } from './home.ts'

interface CacheRecord {
  identity?: { createdAt?: unknown; cwd?: unknown }
  rows?: { title?: { val?: unknown } }
}

interface CacheFile {
  /** Newer dsh keeps a file for each session. */
  record?: CacheRecord
  /** dsh 0.1.0 keeps one file for all sessions. */
  tables?: { sessions?: Record<string, CacheRecord> }
}

/** dsh rebuilds its cache at will, so a file that is missing or damaged is no fault. */
function readCache(path: string): CacheFile | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as CacheFile
  } catch {
    return undefined
  }
}

export function cachedTitles(): (header: SessionHeader) => string | undefined {
  const cache = join(dshHome(), 'storages', 'session_projcache')
  const ofAll = readCache(`${cache}.json`)?.tables?.sessions
  const folder = join(cache, 'sessions')
  const files = new Set(existsSync(folder) ? readdirSync(folder) : [])
  return ({ id, createdAt, cwd }) => {
    const own = files.has(`${id}.json`) ? readCache(join(folder, `${id}.json`)) : undefined
    const record = own?.record ?? ofAll?.[id]
    // An id can be used again after its session is deleted.
    if (!record?.identity || record.identity.createdAt !== createdAt || record.identity.cwd !== cwd) return undefined
    return optionalText(record.rows?.title?.val)
  }
}
