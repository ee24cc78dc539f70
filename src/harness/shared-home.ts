// Two dsh processes can share a home. Neither hears the other's events, and each takes the other's open turn for one that a
// crash interrupted. So a process holds a lock while it runs a turn, and readers look at the lock and at the log's file.
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileNameOf } from '../core/file-name.ts'
import { isPrompt, type SessionLog, type Turn } from '../core/log/index.ts'
import type { Context } from './context.ts'
import { ownFolder } from './files.ts'
import type { PinnedRoute } from './pinned-mode.ts'
import { isLocked, removeLeftovers, withLock } from './safe-writes.ts'
import type { Scope } from './scope.ts'
import { logStamp } from './session-life.ts'
import { reportFollowFailure } from './session-mirror.ts'
import { liveSession } from './session-source.ts'
import type { Following } from './sessions.ts'

const POLL_MS = 1000
/** dsh writes the end of a turn to disk within this time. */
const FLUSH_MS = 1000
/** The longest that a run waits for its session's lock, which a killed process may have left behind. */
const LOCK_WAIT_MS = 200

const lockFolder = (ctx: Context): string => ownFolder(ctx, 'running')

const lockPath = (ctx: Context, sessionId: string): string => join(lockFolder(ctx), fileNameOf(sessionId))

/** Wraps `route` so that it holds a session's lock from a turn's first model call until the turn's end is on disk. */
export function tellingOtherProcesses({ ctx, sessions }: Scope, route: PinnedRoute): PinnedRoute {
  const holds = new Map<string, { release(): void; timer?: NodeJS.Timeout }>()

  async function hold(sessionId: string): Promise<void> {
    clearTimeout(holds.get(sessionId)?.timer)
    if (holds.has(sessionId)) return
    const [taken, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()]
    holds.set(sessionId, { release: () => (holds.delete(sessionId), released.resolve()) })
    // A run does not depend on the lock: without it, only another process would show the run wrongly.
    withLock(lockPath(ctx, sessionId), () => (taken.resolve(), released.promise)).catch(() => taken.resolve())
    await Promise.race([taken.promise, sleep(LOCK_WAIT_MS, undefined, { ref: false })])
  }

  removeLeftovers(lockFolder(ctx)).catch(() => {})
  ctx.effect(() => () => holds.forEach(({ release }) => release()))
  ctx.effect(() =>
    sessions.onTurnEnd(({ sessionId }) => {
      const held = holds.get(sessionId)
      clearTimeout(held?.timer)
      if (held) held.timer = setTimeout(held.release, FLUSH_MS).unref()
    }),
  )
  return {
    ...route,
    callConfig: (sessionId, requestId) => hold(sessionId).then(() => route.callConfig(sessionId, requestId)),
  }
}

interface DiskState {
  stamp: string | undefined
  /** Another process is running the session. */
  isRunning: boolean
}

/** The state of each stored session's file when it was last looked at. */
const stamps = new Map<string, string | undefined>()

const isRunElsewhere = async (ctx: Context, id: string): Promise<boolean> =>
  !liveSession(ctx, id) && isLocked(lockPath(ctx, id)).catch(() => false)

/** Drops our copy of a stored session whose file has changed. */
async function lookAtDisk({ ctx, sessions }: Scope, id: string): Promise<DiskState> {
  // The lock is read before the file: once the lock is free, the file holds the whole turn.
  const isRunning = await isRunElsewhere(ctx, id)
  const stamp = liveSession(ctx, id) ? stamps.get(id) : await logStamp(ctx, id)
  if (stamps.has(id) && stamps.get(id) !== stamp && !liveSession(ctx, id)) sessions.forget(id)
  stamps.set(id, stamp)
  return { stamp, isRunning }
}

async function followFrom(
  scope: Scope,
  id: string,
  disk: DiskState,
  onChange: () => void,
): Promise<(Following & DiskState) | undefined> {
  const following = await scope.sessions.follow(id, onChange)
  // A turn may have begun while the log was read.
  return following && { ...following, ...disk, isRunning: disk.isRunning || (await isRunElsewhere(scope.ctx, id)) }
}

export interface SharedFollowing {
  /** The current log. It is replaced by a new object whenever another process has written to the session. */
  log: SessionLog
  /** Whether `turn` looks interrupted only because another process is running it, or was when the log was read. */
  isWrittenElsewhere(turn: Turn): boolean
  stop(): void
}

/** As `sessions.follow`, and `onChange` also runs within a second or two of what another process writes. */
export async function followAcrossProcesses(
  scope: Scope,
  id: string,
  onChange: () => void,
): Promise<SharedFollowing | undefined> {
  const first = await followFrom(scope, id, await lookAtDisk(scope, id), onChange)
  if (!first) return undefined
  let following = first
  let isStopped = false

  async function poll(): Promise<void> {
    const disk = await lookAtDisk(scope, id)
    if (isStopped || (disk.stamp === following.stamp && disk.isRunning === following.isRunning)) return
    const next = await followFrom(scope, id, disk, onChange)
    if (isStopped || !next) return next?.stop()
    following.stop()
    following = next
    onChange()
  }

  const pollLater = (): NodeJS.Timeout =>
    setTimeout(
      () =>
        poll()
          .catch(reportFollowFailure)
          .then(() => isStopped || (timer = pollLater())),
      POLL_MS,
    ).unref()
  let timer = pollLater()

  return {
    get log() {
      return following.log
    },
    isWrittenElsewhere: (turn) =>
      turn === following.log.turns.at(-1) &&
      turn.end?.kind === 'interrupted' &&
      // dsh can write a turn's start, without its prompt, before the lock is taken.
      (following.isRunning || !turn.messages.some(({ message }) => isPrompt(message))),
    stop() {
      isStopped = true
      clearTimeout(timer)
      following.stop()
    },
  }
}
