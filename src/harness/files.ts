import { unwatchFile, watchFile } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as v from 'valibot'
import { errorMessage } from '../core/error-message.ts'
import { fileNameOf } from '../core/file-name.ts'
import { RouteError } from '../wire/route.ts'
import { type Context, requireService } from './context.ts'
import { errorCode, namesIn, removeLeftovers, withLock, writeAtomically } from './safe-writes.ts'

export interface FileStore<Value> {
  read(key: string): Promise<Value | undefined>
  /** Replaces the file atomically, or deletes it for `undefined`. No other change to the key comes between, from any process. */
  update(
    key: string,
    change: (current: Value | undefined) => Value | undefined | Promise<Value | undefined>,
  ): Promise<void>
  /** Deletes the file whatever it holds. */
  remove(key: string): Promise<void>
  keys(): Promise<string[]>
  /**
   * Calls `listener` within a second of a change to the file, by any process. Returns a function that stops watching.
   */
  watch(key: string, listener: () => void): () => void
  clear(): Promise<void>
}

/** A stored file is damaged, has a later format, or may not be read. The message names the file. */
export class UnreadableFile extends RouteError {
  constructor(path: string, cause: unknown) {
    super(500, 'unreadable', `Cannot read ${path}: ${whyUnreadable(cause)}`)
  }
}

/** For a `catch`: gives `report` the message of an unreadable file, and throws anything else again. */
export const ifUnreadable =
  (report: (message: string) => unknown) =>
  (error: unknown): undefined => {
    if (!(error instanceof UnreadableFile)) throw error
    report(error.message)
  }

const WATCH_MS = 500

/**
 * The last queued access to each path. All stores share this, since a config edit opens new stores while writes of the
 * old ones are under way.
 */
const queues = new Map<string, Promise<unknown>>()

function inQueue<Result>(path: string, access: () => Promise<Result>): Promise<Result> {
  const result = (queues.get(path) ?? Promise.resolve()).then(access)
  const settled: Promise<unknown> = result
    .catch(() => {})
    .then(() => queues.get(path) === settled && queues.delete(path))
  queues.set(path, settled)
  return result
}

function whyUnreadable(error: unknown): string {
  const issue = v.isValiError(error) ? error.issues[0] : undefined
  if (issue && v.getDotPath(issue) === 'format' && typeof issue.input === 'number') {
    return `it has format ${issue.input}, from another release. Update dsh-promptlab, or move that file away.`
  }
  const cause = issue || error instanceof SyntaxError ? 'it is damaged' : errorMessage(error)
  return `${cause}. Repair it, or move that file away.`
}

/** `$DSH_HOME/promptlab/<folder>`. */
export const ownFolder = (ctx: Context, folder: string): string =>
  requireService<(...parts: string[]) => string>(ctx, 'dshHomePath')('promptlab', folder)

const keyOf = (fileName: string): string =>
  fileName
    .replace(/\.json$/, '')
    .replace(/~([\da-f]{4})/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)))

async function readJson<Value>(path: string, schema: v.GenericSchema<unknown, Value>): Promise<Value | undefined> {
  try {
    return v.parse(schema, JSON.parse(await readFile(path, 'utf8')))
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined
    throw new UnreadableFile(path, error)
  }
}

/**
 * One JSON file per key in `$DSH_HOME/promptlab/<folder>/`. `schema` checks the format number too, so a file that
 * is damaged or from a later release is an error and is never overwritten.
 */
export function openFileStore<Value>(
  ctx: Context,
  folder: string,
  schema: v.GenericSchema<unknown, Value>,
): FileStore<Value> {
  const root = ownFolder(ctx, folder)
  const pathOf = (key: string) => join(root, fileNameOf(key))
  // Leftovers that cannot be removed now are tried again at the next start.
  removeLeftovers(root).catch(() => {})

  function update(key: string, change: Parameters<FileStore<Value>['update']>[1]): Promise<void> {
    const path = pathOf(key)
    return inQueue(path, () =>
      withLock(path, async () => {
        const current = await readJson(path, schema)
        const next = await change(current)
        if (next !== current) await (next === undefined ? rm(path) : writeAtomically(path, JSON.stringify(next)))
      }),
    )
  }

  return {
    update,
    read: (key) => inQueue(pathOf(key), () => readJson(pathOf(key), schema)),
    remove: (key) => inQueue(pathOf(key), () => rm(pathOf(key), { force: true })),
    keys: async () => (await namesIn(root)).filter((name) => name.endsWith('.json')).map(keyOf),
    watch(key, listener) {
      const onChange = () => listener()
      watchFile(pathOf(key), { persistent: false, interval: WATCH_MS }, onChange)
      return () => unwatchFile(pathOf(key), onChange)
    },
    clear: () => rm(root, { recursive: true, force: true }),
  }
}
