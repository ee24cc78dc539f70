/* Keeps a digest of each recent session up to date in the background, so that no suggestion reads another log. */
import * as v from 'valibot'
import { errorMessage } from '../error-message.ts'
import { archivedSessionIds, onStart } from '../harness/activity.ts'
import { reportFailure, type Scope } from '../harness/feature.ts'
import { openFileStore } from '../harness/files.ts'
import type { SessionSummary } from '../harness/sessions.ts'
import { Digest, digestOf, exchangesOf, isConversation } from './digest.ts'
import type { Preferences } from './protocol.ts'

/** Long enough for the suggestion that follows a turn to be on its way. */
const UPDATE_DELAY_MS = 750
/** While an agent works, the list of sessions is read ahead at most this often. */
const READ_AHEAD_MS = 10_000
/** Some recent sessions are of another provider or mode, and do not count towards the limit. */
const SPARE_FACTOR = 3
const KEY = 'digests'

/** `updatedAt` is the session's when it was read. */
const Entry = v.object({ ...Digest.entries, updatedAt: v.number() })
const Stored = v.object({ format: v.literal(1), digests: v.array(Entry) })

export interface History {
  /** Of sessions that are not archived, and that still existed at most `maxAgeMs` ago. */
  digests(maxAgeMs: number): Promise<Digest[]>
  clear(): Promise<void>
}

export async function openHistory(scope: Scope, preferences: Preferences, maxSessions: number): Promise<History> {
  const { ctx, sessions } = scope
  const files = openFileStore(ctx, 'suggest-digests', Stored)
  // Digests can be made again, so a damaged file is dropped.
  const stored = await files.read(KEY).catch(() => files.clear())
  const isRemembered = ({ prompts }: Digest) => prompts.every(({ at }) => at > preferences.forgottenAt)
  const entries = new Map(stored?.digests.filter(isRemembered).map((entry) => [entry.sessionId, entry]))
  const save = () => files.update(KEY, () => (entries.size ? { format: 1, digests: [...entries.values()] } : undefined))
  const report = (error: unknown) => reportFailure('reading earlier sessions', errorMessage(error))

  const changed = new Set<string>()
  let listing: { at: number; summaries: Promise<SessionSummary[]> } | undefined
  let updating = Promise.resolve()
  let timer: NodeJS.Timeout | undefined
  let isOpen = true

  function list(maxAgeMs: number): Promise<SessionSummary[]> {
    if (!listing || Date.now() - listing.at >= maxAgeMs) listing = { at: Date.now(), summaries: sessions.list() }
    return listing.summaries
  }

  async function read({ id, updatedAt }: SessionSummary): Promise<void> {
    const log = await sessions.read(id, { cache: false }).catch(report)
    const exchanges = log && isConversation(log) ? exchangesOf(log) : []
    entries.set(id, { ...digestOf(id, exchanges, preferences.forgottenAt), updatedAt })
  }

  async function update(): Promise<void> {
    timer = undefined
    const justChanged = new Set(changed)
    changed.clear()
    const recent = (await list(0))
      .filter(({ archived, subagent, blank }) => !archived && !subagent && !blank)
      .filter(({ updatedAt }) => updatedAt > preferences.forgottenAt)
      .slice(0, SPARE_FACTOR * maxSessions)
    const gone = [...entries.keys()].filter((id) => !recent.some((summary) => summary.id === id))
    const stale = recent.filter(
      ({ id, updatedAt }) => justChanged.has(id) || (entries.get(id)?.updatedAt ?? -1) < updatedAt,
    )

    for (const id of gone) entries.delete(id)
    for (const summary of stale) if (isOpen) await read(summary)
    if (isOpen && gone.length + stale.length > 0) await save()
  }

  function scheduleUpdate(): void {
    timer ??= setTimeout(() => (updating = updating.then(update).catch(report)), UPDATE_DELAY_MS).unref()
  }

  const readAhead = (maxAgeMs: number) => preferences.automatic && entries.size > 0 && list(maxAgeMs).catch(report)
  onStart(ctx, 'turn', () => readAhead(0))
  onStart(ctx, 'step', () => readAhead(READ_AHEAD_MS))
  ctx.effect(() =>
    sessions.onTurnEnd(({ sessionId, subagent }) => {
      if (subagent) return
      changed.add(sessionId)
      scheduleUpdate()
    }),
  )
  ctx.effect(() => () => {
    isOpen = false
    clearTimeout(timer)
  })
  scheduleUpdate()

  return {
    async digests(maxAgeMs) {
      if (entries.size === 0) return []
      const existing = new Set((await list(maxAgeMs).catch(() => [])).map(({ id }) => id))
      const archived = archivedSessionIds(ctx)
      return [...entries.values()].filter(({ sessionId }) => existing.has(sessionId) && !archived.has(sessionId))
    },
    clear() {
      entries.clear()
      return save()
    },
  }
}
