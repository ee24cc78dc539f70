import type { Scope } from '../../harness/feature.ts'
import type { FeedSource } from '../../harness/feed.ts'
import { unknownSession } from '../../harness/route.ts'
import { isRunning } from '../../harness/running.ts'
import type { Turn } from '../../log/index.ts'
import { head } from '../../text.ts'
import type { Playground } from './adapter.ts'
import { liveChanges, type LiveRun, liveRuns } from './live-run.ts'
import type { RunsLine, RunSummary } from './protocol.ts'
import { readRun, type Run, summarize } from './runs.ts'

/** What one reader has had of the run under way. */
class LiveCursor {
  #attempt: LiveRun | undefined
  #sent: { count: number; length: number }[] = []
  #last = ''

  next(sessionId: string, run: Run, summary: RunSummary): RunsLine | undefined {
    const current = liveRuns.get(sessionId)
    // A queued run can start before this one is seen to have settled.
    const attempt = current?.requestId === summary.id ? current : undefined
    const restart = attempt !== undefined && attempt !== this.#attempt
    if (restart) this.#sent = attempt.samples.map(() => ({ count: 0, length: 0 }))
    this.#attempt = attempt ?? this.#attempt

    const samples = this.#attempt?.samples ?? []
    const retrying = attempt ? undefined : run.turn.attempts.at(-1)?.finish?.failure?.message
    const state = JSON.stringify([retrying, samples.map(({ facts, table }) => [facts, table.text.length])])
    if (!restart && state === this.#last) return undefined
    this.#last = state

    const tokens = samples.map(({ table }, index) => table.pack(this.#sent[index].count, this.#sent[index].length))
    this.#sent = samples.map(({ table }) => ({ count: table.count, length: table.text.length }))
    const facts = summary.samples.map((_, index) => ({
      ...(samples[index]?.facts ?? { end: 'streaming' as const, tokenCount: 0 }),
      preview: head(samples[index]?.table.text ?? '', 80),
    }))
    return { kind: 'live', summary: { ...summary, samples: facts }, restart, tokens, retrying }
  }
}

/** Tells a page of the runs after `after`, of the one under way, and of changes to the draft. */
export async function openRunsFeed(
  { ctx, sessions }: Scope,
  { tickets, drafts }: Playground,
  { sessionId, after }: { sessionId: string; after: number },
  wake: () => void,
): Promise<FeedSource<RunsLine>> {
  let settled: RunSummary[] | undefined = []
  let live: { run: Run; summary: RunSummary; cursor: LiveCursor } | undefined
  let draftLine: RunsLine | undefined
  let previous: Run | undefined
  let failure: unknown
  let nextTurn = 0

  // Both readers are asynchronous, so they queue up behind one another.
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

  let turns: Turn[] = []
  const following = await sessions.follow(sessionId, () => schedule(readRuns))
  if (!following) throw unknownSession(sessionId)
  turns = following.log.turns

  async function readRuns(): Promise<void> {
    for (; nextTurn < turns.length; nextTurn++) {
      const turn = turns[nextTurn]
      if (turn.turn < after) continue
      const isOpen = !turn.end && nextTurn === turns.length - 1 && isRunning(ctx, sessionId)
      if (isOpen && live) return
      const run = await readRun(turn, tickets.find)
      if (isOpen) return void (live = run && { run, summary: summarize(run, previous), cursor: new LiveCursor() })
      live = undefined
      if (run && turn.turn > after) (settled ??= []).push(summarize(run, previous))
      previous = run
    }
  }

  async function readDraft(): Promise<void> {
    draftLine = {
      kind: 'draft',
      revision: (await drafts.read(sessionId)).revision,
      shelf: await drafts.shelf(sessionId),
    }
  }

  const stopWatchingDraft = drafts.watch(sessionId, () => schedule(readDraft))
  const stopWatchingRun = liveChanges.watch(sessionId, wake)
  schedule(readRuns)
  schedule(readDraft)
  await reading

  function close(): void {
    following!.stop()
    stopWatchingDraft()
    stopWatchingRun()
  }

  function next(): RunsLine | undefined {
    if (failure) throw failure
    // The draft comes first, so that a page knows that its document is stale before it finishes a run in it.
    const line = draftLine ?? (settled && { kind: 'settled' as const, runs: settled })
    if (draftLine) draftLine = undefined
    else settled = undefined
    return line ?? live?.cursor.next(sessionId, live.run, live.summary)
  }

  if (failure) {
    close()
    throw failure
  }
  return { next, close }
}
