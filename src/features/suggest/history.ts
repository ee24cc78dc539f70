/* Keeps a digest of each recent session up to date in the background, so that no suggestion reads another log. */
import * as v from 'valibot'
import { openFileStore } from '../../harness/files.ts'
import type { Hosts } from '../../harness/hosts.ts'
import { backgroundReporter, type Scope } from '../../harness/scope.ts'
import { archivedSessionIds } from '../../harness/session-list.ts'
import { type Digest, digestOf, isConversation, type QuotedTurn, quotedTurnsOf } from './digest.ts'
import type { Preferences } from './routes.ts'

/** Digests are updated this long after a turn, so that the suggestion which follows the turn is sent first. */
const UPDATE_DELAY_MS = 750
/**
 * How often all sessions are listed. That is slow, but it is the only way to find sessions that another process wrote.
 */
const LIST_EVERY_MS = 600_000
/**
 * Digests are kept for this many times `maxHistorySessions`, since sessions of another host or mode cannot be drawn on.
 */
const SPARE_FACTOR = 3
const KEY = 'digests'

/**
 * Raise the format when the masker learns to find more, so that the stored digests are made anew. Their prompts are cut
 * to size, which may have split a secret, so masking them again cannot make them safe.
 */
const FORMAT = 3
const StoredDigest = v.pipe(
  v.object({
    sessionId: v.string(),
    hosts: v.array(v.nullable(v.string())),
    hasSecrets: v.boolean(),
    prompts: v.array(v.object({ text: v.string(), host: v.string(), at: v.number() })),
    /** When the session had last changed, at the time that it was read. */
    updatedAt: v.number(),
  }),
  v.transform((written): Digest & { updatedAt: number } => written),
)
const Stored = v.object({ format: v.literal(FORMAT), digests: v.array(StoredDigest) })

export interface History {
  /** The digests that `choose` picks from those of unarchived sessions, without any whose session has been deleted. */
  digests(choose: (digests: Digest[]) => Digest[]): Promise<Digest[]>
  clear(): Promise<void>
}

export async function openHistory(
  scope: Scope,
  hosts: Hosts,
  preferences: Preferences,
  maxSessions: number,
): Promise<History> {
  const { ctx, sessions } = scope
  const files = openFileStore(ctx, 'suggest-digests', Stored)
  // Digests can be made again, so a file that is damaged or has another format is dropped.
  const stored = await files.read(KEY).catch(() => files.clear())
  const isRemembered = ({ prompts }: Digest) => prompts.every(({ at }) => at > preferences.forgottenAt)
  const entries = new Map(stored?.digests.filter(isRemembered).map((entry) => [entry.sessionId, entry]))
  const save = () =>
    files.update(KEY, () => (entries.size ? { format: FORMAT, digests: [...entries.values()] } : undefined))
  const report = backgroundReporter(ctx, 'reading earlier sessions')

  /** By session, when a turn ended that its digest does not include yet. */
  const turnEnds = new Map<string, number>()
  let listDueAt = 0
  let updating = Promise.resolve()
  let timer: NodeJS.Timeout | undefined
  let isOpen = true

  /** The sessions that could have a digest, each with the time of its last change. */
  async function knownSessions(): Promise<[id: string, updatedAt: number][]> {
    if (Date.now() < listDueAt) return Array.from(entries, ([id, { updatedAt }]) => [id, updatedAt])
    const summaries = await sessions.list()
    listDueAt = Date.now() + LIST_EVERY_MS
    return summaries.filter(({ subagent, blank }) => !subagent && !blank).map(({ id, updatedAt }) => [id, updatedAt])
  }

  async function readQuotedTurns(id: string): Promise<QuotedTurn[]> {
    const log = await sessions.read(id, { cache: false })
    return log && isConversation(log) ? quotedTurnsOf(log, await hosts.servedBy(log)) : []
  }

  async function read(id: string, updatedAt: number): Promise<void> {
    const quotedTurns = (await readQuotedTurns(id).catch(report)) ?? []
    entries.set(id, { ...digestOf(id, quotedTurns, preferences.forgottenAt), updatedAt })
  }

  async function update(): Promise<void> {
    timer = undefined
    const known = new Map([...(await knownSessions()), ...turnEnds])
    turnEnds.clear()
    const archived = archivedSessionIds(ctx)
    const recent = new Map(
      [...known]
        .filter(([id, updatedAt]) => !archived.has(id) && updatedAt > preferences.forgottenAt)
        .sort(([, a], [, b]) => b - a)
        .slice(0, SPARE_FACTOR * maxSessions),
    )
    const gone = [...entries.keys()].filter((id) => !recent.has(id))
    const stale = [...recent].filter(([id, updatedAt]) => (entries.get(id)?.updatedAt ?? -1) < updatedAt)

    for (const id of gone) entries.delete(id)
    for (const [id, updatedAt] of stale) if (isOpen) await read(id, updatedAt)
    if (isOpen && gone.length + stale.length > 0) await save()
  }

  function scheduleUpdate(): void {
    timer ??= setTimeout(() => (updating = updating.then(update).catch(report)), UPDATE_DELAY_MS).unref()
  }

  ctx.effect(() =>
    sessions.onTurnEnd(({ sessionId, subagent }) => {
      if (subagent) return
      turnEnds.set(sessionId, Date.now())
      scheduleUpdate()
    }),
  )
  ctx.effect(() => () => {
    isOpen = false
    clearTimeout(timer)
  })
  scheduleUpdate()

  return {
    async digests(choose) {
      const archived = archivedSessionIds(ctx)
      const chosen = choose([...entries.values()].filter(({ sessionId }) => !archived.has(sessionId)))
      const existing = await sessions.existing(chosen.map(({ sessionId }) => sessionId))
      if (existing.size < chosen.length) {
        listDueAt = 0
        scheduleUpdate()
      }
      return chosen.filter(({ sessionId }) => existing.has(sessionId))
    },
    clear() {
      entries.clear()
      return save()
    },
  }
}
