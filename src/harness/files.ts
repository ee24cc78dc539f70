import { mkdir, open, readFile, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { nanoid } from 'nanoid'
import * as v from 'valibot'
import { errorMessage } from '../error-message.ts'
import { type Context, requireService } from './context.ts'

export interface FileStore<Value> {
  read(key: string): Promise<Value | undefined>
  /** Replaces the file atomically, or deletes it for `undefined`. No other access to the key comes between. */
  update(key: string, change: (current: Value | undefined) => Value | undefined): Promise<void>
  clear(): Promise<void>
}

/** The last access to each path. Shared by all stores, since a config edit makes new ones while old writes finish. */
const queues = new Map<string, Promise<unknown>>()

function inTurn<Result>(path: string, access: () => Promise<Result>): Promise<Result> {
  const result = (queues.get(path) ?? Promise.resolve()).then(access)
  const settled: Promise<unknown> = result
    .catch(() => {})
    .then(() => queues.get(path) === settled && queues.delete(path))
  queues.set(path, settled)
  return result
}

export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const temporary = `${path}.${nanoid(8)}.tmp`
  try {
    const file = await open(temporary, 'wx', 0o600)
    await file
      .writeFile(content)
      .then(() => file.sync())
      .finally(() => file.close())
    await rename(temporary, path)
  } catch (error) {
    await rm(temporary, { force: true })
    throw error
  }
}

function whyUnreadable(error: unknown): string {
  const issue = v.isValiError(error) ? error.issues[0] : undefined
  if (issue && v.getDotPath(issue) === 'format' && typeof issue.input === 'number') {
    return `it has format ${issue.input}, from another release. Update dsh-promptlab, or move that file away.`
  }
  const cause = issue || error instanceof SyntaxError ? 'it is damaged' : errorMessage(error)
  return `${cause}. Repair it, or move that file away.`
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
  const root = requireService<(...parts: string[]) => string>(ctx, 'dshHomePath')('promptlab', folder)
  const escape = (char: string) => `~${char.charCodeAt(0).toString(16).padStart(4, '0')}`
  const pathOf = (key: string) => join(root, `${key.replace(/[^\w-]/g, escape)}.json`)

  async function read(path: string): Promise<Value | undefined> {
    try {
      return v.parse(schema, JSON.parse(await readFile(path, 'utf8')))
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined
      throw new Error(`Cannot read ${path}: ${whyUnreadable(error)}`)
    }
  }

  return {
    read: (key) => inTurn(pathOf(key), () => read(pathOf(key))),
    update: (key, change) =>
      inTurn(pathOf(key), async () => {
        const current = await read(pathOf(key))
        const next = change(current)
        if (next === current) return
        if (next === undefined) return rm(pathOf(key))
        await mkdir(root, { recursive: true, mode: 0o700 })
        await writeAtomically(pathOf(key), JSON.stringify(next))
      }),
    clear: () => rm(root, { recursive: true, force: true }),
  }
}
