// Removes a deleted session's files. That dsh does not know an id proves no deletion: the session may be blank, on an
// unmounted disk, or of another profile on this home. So we record where each session's log was seen, and look there.
import { openFileStore } from '../../harness/files.ts'
import { backgroundReporter, type Scope } from '../../harness/scope.ts'
import { forkIds, isGone, rootHolding } from '../../harness/session-life.ts'
import type { Stores } from './current-draft.ts'
import { BelongingsFile } from './stored.ts'

/** The first sweep waits for dsh's own start, and is still done before a user would look. */
const FIRST_SWEEP_MS = 1000
const SWEEP_EVERY_MS = 600_000

export interface Belongings {
  /** Records in the background that the session has files, and that this run spec is one of them. */
  note(sessionId: string, specId: string): void
  /**
   * Removes the session's files if it has been deleted. Never rejects: what cannot be removed now stays for the next
   * sweep.
   */
  removeIfGone(sessionId: string): Promise<void>
}

export function openBelongings({ ctx, sessions }: Scope, { drafts, runSpecs }: Stores): Belongings {
  const records = openFileStore(ctx, 'belongings', BelongingsFile)
  /** Whether the log has been seen, for each session that this process has written files for. */
  const isSeen = new Map<string, boolean>()
  const report = backgroundReporter(ctx, "tidying sessions' files")

  async function requestIds(sessionId: string): Promise<string[]> {
    const turns = (await sessions.read(sessionId, { cache: false }))?.turns ?? []
    return turns.flatMap(({ messages }) => messages.flatMap(({ message }) => message.source.rpcId ?? []))
  }

  async function record(sessionId: string, specIds: string[] = []): Promise<void> {
    isSeen.set(sessionId, isSeen.get(sessionId) ?? false)
    const root = await rootHolding(ctx, sessionId)
    if (!root && specIds.length === 0) return
    await records.update(sessionId, async (stored) => {
      if (stored && stored.seenIn === root && specIds.length === 0) return stored
      const existing = new Set(await runSpecs.ids())
      const earlier = stored?.tickets ?? (existing.size > 0 ? await requestIds(sessionId) : [])
      const own = new Set([...earlier, ...specIds]).intersection(existing)
      return { format: 1, seenIn: root ?? stored?.seenIn, tickets: [...own] }
    })
    if (root) isSeen.set(sessionId, true)
  }

  /**
   * A fork shares the run specs of the runs that it inherited, so a run spec is removed with the last session that
   * needs it.
   */
  async function removeRunSpecs(sessionId: string, ids: string[]): Promise<void> {
    const unneeded = new Set(ids).intersection(new Set(await runSpecs.ids()))
    if (unneeded.size === 0) return
    for (const forkId of await forkIds(ctx)) {
      const shared = (await requestIds(forkId)).filter((id) => unneeded.has(id))
      if (forkId !== sessionId && shared.length > 0) await record(forkId, shared)
    }
    for (const other of await records.keys()) {
      if (other !== sessionId) for (const id of (await records.read(other))?.tickets ?? []) unneeded.delete(id)
    }
    for (const id of unneeded) await runSpecs.remove(id)
  }

  async function removeIfGone(sessionId: string): Promise<void> {
    const stored = await records.read(sessionId)
    if (!stored || !(await isGone(ctx, sessionId, stored.seenIn))) return
    await drafts.remove(sessionId)
    await removeRunSpecs(sessionId, stored.tickets)
    await records.remove(sessionId)
    isSeen.delete(sessionId)
  }

  /** Every session is recorded before any is removed, so that each has claimed the run specs that it needs. */
  async function sweep(): Promise<void> {
    const ids = new Set([...(await drafts.sessionIds()), ...(await records.keys())])
    for (const id of ids) if (!isSeen.get(id)) await record(id).catch(report)
    for (const id of ids) await removeIfGone(id).catch(report)
  }

  const recordOnce = (sessionId: string) => void (isSeen.get(sessionId) || record(sessionId).catch(report))
  drafts.onWrite(recordOnce)
  // dsh may write a log only after the first run has been accepted.
  ctx.effect(() => sessions.onTurnEnd(({ sessionId }) => isSeen.has(sessionId) && recordOnce(sessionId)))
  ctx.effect(() => {
    const start = () => void sweep().catch(report)
    const timers = [setTimeout(start, FIRST_SWEEP_MS).unref(), setInterval(start, SWEEP_EVERY_MS).unref()]
    return () => timers.forEach(clearTimeout)
  })

  return {
    note: (sessionId, specId) => void record(sessionId, [specId]).catch(report),
    removeIfGone: (sessionId) => removeIfGone(sessionId).catch(report),
  }
}
