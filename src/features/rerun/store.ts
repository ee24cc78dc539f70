// One file for each rerun. Its name holds its session and attempt, so that a list reads only the files that it shows.
import * as v from 'valibot'
import { errorMessage } from '../../core/error-message.ts'
import { type FileStore, openFileStore } from '../../harness/files.ts'
import { reportFailure, type Scope } from '../../harness/scope.ts'
import { isGone, rootHolding } from '../../harness/session-life.ts'
import type { AttemptPlace } from './routes.ts'

const [count, text] = [v.number(), v.string()]
const [maybeCount, maybeText] = [v.optional(count), v.optional(text)]
const tests = { contains: maybeText, matches: maybeText }

const Answer = v.object({
  reasoning: text,
  text,
  toolCalls: v.array(v.object({ name: text, arguments: text })),
  isCut: v.optional(v.boolean()),
  usage: v.optional(
    v.object({ inputTokens: count, outputTokens: count, cacheReadTokens: maybeCount, cacheWriteTokens: maybeCount }),
  ),
})

const StoredVariant = v.object({
  name: v.optional(v.picklist(['A', 'B', 'C', 'D'])),
  host: text,
  edits: v.array(
    v.variant('kind', [
      v.object({ kind: v.literal('drop'), part: count }),
      v.object({ kind: v.literal('splice'), part: count, passage: count, from: count, to: count, text }),
    ]),
  ),
  settings: v.object({ provider: maybeText, model: maybeText, effort: maybeText, temperature: maybeCount }),
})

/** Format 1. It shares no schema with the routes, so that a change to those cannot make a stored rerun unreadable. */
const StoredRerun = v.object({
  format: v.literal(1),
  id: text,
  createdAt: count,
  /** The folder of logs in which the session's was seen. Only its absence from there proves it deleted. */
  seenIn: maybeText,
  outcome: v.variant('kind', [
    v.object({ kind: v.literal('first-tool'), tool: v.nullable(text) }),
    v.object({ kind: v.literal('tool'), tool: text, ...tests }),
    v.object({ kind: v.literal('text'), ...tests }),
  ]),
  variants: v.pipe(v.array(StoredVariant), v.nonEmpty()),
  samples: v.array(
    v.union([
      v.object({ variant: count, answer: Answer }),
      v.object({ variant: count, failure: v.object({ code: text, message: text }) }),
    ]),
  ),
  planned: count,
  sent: count,
  halt: v.optional(v.picklist(['stopped', 'cap', 'refused'])),
})
export type StoredRerun = v.InferOutput<typeof StoredRerun>
export type RerunStore = FileStore<StoredRerun>

/** Soon enough to be done before anyone looks, and after dsh's own start. */
const FIRST_SWEEP_MS = 1000
const SWEEP_EVERY_MS = 600_000
const AFTER_SESSION_ID = /_\d+_\d+_\d+_[\da-z]+$/

/** With no `id`, this is what the keys of all the attempt's reruns start with. */
export const rerunKey = ({ sessionId, turn, step, attempt, id = '' }: AttemptPlace & { id?: string }): string =>
  `${sessionId}_${turn}_${step}_${attempt}_${id}`

/** Removes the reruns of deleted sessions. A file that cannot be read stays, and the dialog names it. */
async function sweep({ ctx }: Scope, store: RerunStore): Promise<void> {
  for (const [sessionId, keys] of Map.groupBy(await store.keys(), (key) => key.replace(AFTER_SESSION_ID, ''))) {
    if (await rootHolding(ctx, sessionId)) continue
    for (const key of keys) {
      const stored = await store.read(key).catch(() => undefined)
      if (await isGone(ctx, sessionId, stored?.seenIn)) await store.remove(key)
    }
  }
}

export function openRerunStore(scope: Scope): RerunStore {
  const store = openFileStore(scope.ctx, 'reruns', StoredRerun)
  const start = () => void sweep(scope, store).catch((error) => reportFailure('tidying reruns', errorMessage(error)))
  scope.ctx.effect(() => {
    const timers = [setTimeout(start, FIRST_SWEEP_MS).unref(), setInterval(start, SWEEP_EVERY_MS).unref()]
    return () => timers.forEach(clearTimeout)
  })
  return store
}
