import {
  type Accessor,
  batch,
  createEffect,
  createMemo,
  createRoot,
  createSignal,
  on,
  onCleanup,
  untrack,
} from 'solid-js'
import { type RunsLine, runsRoute, type ShelfItem } from '../../../src/completion/playground/protocol.ts'
import {
  DEFAULT_LOGPROB_SETTINGS,
  DEFAULT_SETTINGS,
  type LogprobSettings,
  type Settings,
} from '../../../src/completion/playground/settings.ts'
import { isSameNode, type NodeId } from '../../../src/completion/playground/spans.ts'
import { follow } from '../../harness/api.ts'
import type { Session } from '../../harness/session.ts'
import { type Actions, createActions } from './actions.ts'
import { DraftSync } from './draft-sync.ts'
import { createPacer } from './pacer.ts'
import { createRunStore, type RunStore } from './run-store.ts'
import { TextBuffer } from './text-buffer.ts'

/** Everything about one Playground session that has to outlive a tab switch. Both tabs and the first prompt share it. */
export interface Workbench {
  sessionId: string
  buffer: TextBuffer
  runs: RunStore
  draft: DraftSync
  actions: Actions
  /** The node that the document stands at. */
  node: Accessor<NodeId | undefined>
  settings: Accessor<Settings>
  logprob: Accessor<LogprobSettings>
  configure(changes: { settings?: Partial<Settings>; logprob?: Partial<LogprobSettings> }): void
  shelf: Accessor<ShelfItem[]>
  /** A run is on its way, or its last text has not reached the document yet. */
  isBusy: Accessor<boolean>
  /** Arriving text waits while an input method composes, since a change beside the composition would break it off. */
  setComposing(isComposing: boolean): void
  /** Why the last action failed, or why the host is out of reach. */
  problem: Accessor<unknown>
  /** Starts an action and shows its failure. */
  attempt(action: () => Promise<unknown>): void
  /** Follows the host for as long as the current owner lives. */
  connect(): void
}

function createWorkbench(sessionId: string): Workbench {
  const [settings, setSettings] = createSignal(DEFAULT_SETTINGS)
  const [logprob, setLogprob] = createSignal(DEFAULT_LOGPROB_SETTINGS)
  const [shelf, setShelf] = createSignal<ShelfItem[]>([])
  const [actionError, setActionError] = createSignal<unknown>()
  const [feedError, setFeedError] = createSignal<unknown>()
  const [isComposing, setComposing] = createSignal(false)
  const buffer = new TextBuffer(() => draft.touch())
  const runs = createRunStore(sessionId, setActionError)
  const actions = createActions(sessionId, buffer, runs)
  const draft = new DraftSync(sessionId, {
    current: () => ({ ...buffer.document, pending: buffer.marks.pending, settings: settings(), logprob: logprob() }),
    adopt: ({ pending, settings, logprob, ...document }, isFirst) =>
      batch(() => {
        setSettings(settings)
        setLogprob(logprob)
        buffer.replace(document, { pending, cursor: pending?.at, saved: true, undoable: !isFirst })
      }),
  })

  function attempt(action: () => Promise<unknown>): void {
    setActionError(undefined)
    action().catch(setActionError)
  }

  const pending = createMemo(() => buffer.marks.pending)
  const runWithId = (id: string | undefined) =>
    id === undefined ? undefined : runs.all().findLast((summary) => summary.id === id)
  const pendingRun = createMemo(() => runWithId(pending()?.id)?.run)

  createEffect(() => runWithId(actions.starting()) && actions.forgetStart())
  createEffect(() => {
    const run = pendingRun()
    const sample = pending()?.sample
    const tables = run === undefined ? undefined : runs.tables(run)
    if (run === undefined || sample === undefined || !tables || isComposing()) return
    untrack(() => {
      buffer.write({ run, sample }, tables[sample]?.text ?? '')
      if (!runs.isFinal(run)) return
      buffer.settle()
      draft.touchUnlessStale()
    })
  })
  // A fork, or a session that was prompted from elsewhere, has runs but no draft.
  createEffect(() => {
    const latest = runs.all().at(-1)
    const isUntouched = draft.isNew && buffer.edits === 0
    if (draft.isLoaded && latest && isUntouched) attempt(() => actions.switchTo({ run: latest.run, sample: 0 }))
  })

  function receive(line: RunsLine): void {
    if (line.kind !== 'draft') return runs.receive(line)
    setShelf(line.shelf)
    draft.heard(line.revision)
  }

  function connect(): void {
    const lines = createPacer(receive)
    function cursor() {
      lines.flush()
      return { sessionId, after: String(runs.lastSettled()) }
    }
    follow(runsRoute, { cursor, onLine: lines.push, onError: setFeedError })
    draft.sync()
    onCleanup(() => draft.sync())
  }

  return {
    sessionId,
    buffer,
    runs,
    draft,
    actions,
    node: createMemo(() => buffer.marks.node, undefined, { equals: isSameNode }),
    settings,
    logprob,
    configure(changes) {
      setSettings((current) => ({ ...current, ...changes.settings }))
      setLogprob((current) => ({ ...current, ...changes.logprob }))
      draft.touch()
    },
    shelf,
    isBusy: createMemo(() => (actions.starting() ?? runs.live() ?? pendingRun()) !== undefined),
    setComposing,
    problem: () => actionError() ?? feedError() ?? draft.error,
    attempt,
    connect,
  }
}

/** So many sessions keep their undo history. One with unsaved text, or on screen, is never dropped. */
const KEPT_WORKBENCHES = 3
const workbenches = new Map<string, { workbench: Workbench; dispose(): void }>()

export function useWorkbench(session: Session): Workbench {
  const entry =
    workbenches.get(session.id) ?? createRoot((dispose) => ({ workbench: createWorkbench(session.id), dispose }), null)
  workbenches.delete(session.id)
  workbenches.set(session.id, entry)
  for (const [id, { workbench, dispose }] of [...workbenches].slice(0, -KEPT_WORKBENCHES)) {
    if (!workbench.draft.isSaved || workbench.buffer.screen) continue
    dispose()
    workbenches.delete(id)
  }
  const { workbench } = entry
  workbench.connect()
  // A turn that failed before dsh logged its prompt never shows in the feed.
  createEffect(on(session.running, (isRunning) => isRunning || workbench.actions.forgetStart(), { defer: true }))
  return workbench
}
