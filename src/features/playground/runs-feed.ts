import type { FeedSource } from '../../harness/feed.ts'
import type { Scope } from '../../harness/scope.ts'
import { followAcrossProcesses } from '../../harness/shared-home.ts'
import { isRunning } from '../../harness/turns.ts'
import { unknownSession } from '../../wire/route.ts'
import type { Playground } from './adapter.ts'
import { LiveCursor } from './live-cursor.ts'
import { liveChanges } from './live-run.ts'
import type { RunsLine, RunSummary } from './routes.ts'
import { readRun, type Run, summarizeRun } from './runs.ts'

/** How often the run under way is looked at without an event, so that its note on a long wait keeps counting. */
const TICK_MS = 1000

/** Tells a page of the runs after `after`, of the one under way, and of changes to the draft. */
export async function openRunsFeed(
  scope: Scope,
  { runSpecs, drafts }: Playground,
  { sessionId, after }: { sessionId: string; after: number },
  wake: () => void,
): Promise<FeedSource<RunsLine>> {
  let settled: RunSummary[] | undefined = []
  let live: LiveCursor | undefined
  let draftLine: RunsLine | undefined
  let previous: Run | undefined
  let failure: unknown
  let nextTurn = 0

  // `readRuns` and `readDraft` are asynchronous, so they are queued to run one at a time.
  let reading = Promise.resolve()
  const queued = new Set<() => Promise<void>>()
  function schedule(read: () => Promise<void>): void {
    if (queued.has(read)) return
    queued.add(read)
    reading = reading
      .then(() => (queued.delete(read), read()))
      .catch((error) => void (failure = error))
      .then(wake)
  }

  const following = await followAcrossProcesses(scope, sessionId, () => schedule(readRuns))
  if (!following) throw unknownSession(sessionId)

  async function readRuns(): Promise<void> {
    const { turns, deltas } = following!.log
    for (; nextTurn < turns.length; nextTurn++) {
      const turn = turns[nextTurn]
      if (turn.turn < after) continue
      if (following!.isWrittenElsewhere(turn)) return
      const isOpen = !turn.end && nextTurn === turns.length - 1 && isRunning(scope.ctx, sessionId)
      if (isOpen && live) return
      const run = await readRun(turn, runSpecs.find)
      if (isOpen) return void (live = run && new LiveCursor(sessionId, run, summarizeRun(run, previous, deltas)))
      live = undefined
      if (run && turn.turn > after) (settled ??= []).push(summarizeRun(run, previous, deltas))
      previous = run
    }
  }

  async function readDraft(): Promise<void> {
    draftLine = await drafts.news(sessionId)
  }

  const stopWatchingDraft = drafts.watch(sessionId, () => schedule(readDraft))
  const stopWatchingRun = liveChanges.watch(sessionId, wake)
  const ticker = setInterval(() => live && wake(), TICK_MS).unref()
  schedule(readRuns)
  schedule(readDraft)
  await reading

  function close(): void {
    following!.stop()
    stopWatchingDraft()
    stopWatchingRun()
    clearInterval(ticker)
  }

  function next(): RunsLine | undefined {
    if (failure) throw failure
    // The draft comes first, so that a page knows that its document is stale before it finishes a run in it.
    const line = draftLine ?? (settled && { kind: 'settled' as const, runs: settled })
    if (draftLine) draftLine = undefined
    else settled = undefined
    return line ?? live?.next(following!.log.deltas)
  }

  if (failure) {
    close()
    throw failure
  }
  return { next, close }
}
