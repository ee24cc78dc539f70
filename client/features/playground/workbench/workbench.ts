import { type Accessor, createEffect, createMemo, createRoot, onCleanup, runWithOwner } from 'solid-js'
import {
  DEFAULT_LOGPROB_SETTINGS,
  DEFAULT_SETTINGS,
  type LogprobSettings,
  type RANGES,
  type Settings,
} from '../../../../src/core/request/playground/settings.ts'
import { isSameNode, type NodeId } from '../../../../src/core/request/playground/spans.ts'
import {
  type RunsLine,
  runsRoute,
  type RunSummary,
  type SetAsideItem,
} from '../../../../src/features/playground/routes.ts'
import { follow, isReachable, isUnanswered } from '../../../api/transport.ts'
import type { Session } from '../../../harness/session.ts'
import { type Actions, createActions } from './actions.ts'
import { writeArrivingSample } from './arriving-sample.ts'
import { createCell } from './cell.ts'
import { DraftSync } from './draft-sync.ts'
import { createPacer } from './pacer.ts'
import { createRunStore, type RunStore } from './run-store.ts'
import { TextBuffer } from './text-buffer.ts'

export type NumberFieldName = `settings.${keyof typeof RANGES}` | `logprob.${keyof LogprobSettings}`
type WrongEntries = Partial<Record<NumberFieldName, string>>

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
  /** Invalid entries in number fields. They are kept while their fields are hidden, and keep a run from starting. */
  wrongEntries: Accessor<WrongEntries>
  setWrongEntry(field: NumberFieldName, entry: string | undefined): void
  setAside: Accessor<SetAsideItem[]>
  /** A message for each of the session's files that cannot be read. */
  unreadable: Accessor<string[]>
  /** A run is on its way, or its last text has not reached the document yet. */
  isBusy: Accessor<boolean>
  /** Arriving text waits while an input method composes, since a change beside the composition would break it off. */
  setComposing(isComposing: boolean): void
  /** Why the last action failed, or why the host is out of reach. */
  problem: Accessor<unknown>
  /** True when the last action failed because dsh did not answer, and dsh has since come back. */
  isReconnected: Accessor<boolean>
  /** Starts an action and shows its failure. */
  attempt(action: () => Promise<unknown>): void
  /** Follows the host for as long as the current owner lives. */
  connect(): void
}

function createWorkbench(sessionId: string): Workbench {
  const [settings, setSettings] = createCell(DEFAULT_SETTINGS)
  const [logprob, setLogprob] = createCell(DEFAULT_LOGPROB_SETTINGS)
  const [setAside, showSetAside] = createCell<SetAsideItem[]>([])
  const [unreadableFiles, setUnreadableFiles] = createCell<string[]>([])
  const [wrongEntries, setWrongEntries] = createCell<WrongEntries>({})
  const [isReconnected, setReconnected] = createCell(false)
  const [actionError, setActionError] = createCell<unknown>(undefined)
  const [feedError, setFeedError] = createCell<unknown>(undefined)
  const [isComposing, setComposing] = createCell(false)
  const buffer = new TextBuffer(() => draft.touch())
  const runs = createRunStore(sessionId, setActionError)
  const draft = new DraftSync(sessionId, {
    current: () => ({ ...buffer.document, pending: buffer.marks.pending, settings: settings(), logprob: logprob() }),
    adopt: ({ pending, settings, logprob, ...document }, isFirst) => {
      setSettings(settings)
      setLogprob(logprob)
      if (isFirst) buffer.replace(document, { pending, cursor: pending?.at, saved: true, undoable: false })
      else buffer.follow(document, pending)
    },
  })
  const actions = createActions(sessionId, buffer, runs, draft)

  function attempt(action: () => Promise<unknown>): void {
    setActionError(undefined)
    setReconnected(false)
    action().catch(setActionError)
  }

  createEffect(isReachable, (isBack) => {
    if (!isBack) return
    if (isUnanswered(draft.error)) void draft.sync()
    if (isUnanswered(feedError())) setFeedError(undefined)
    if (!isUnanswered(actionError())) return
    setActionError(undefined)
    setReconnected(true)
  })

  const pendingRun = writeArrivingSample(
    { buffer, runs, draft, actions, attempt, onError: setActionError },
    isComposing,
  )

  // A session has runs but no draft if it was prompted from elsewhere, or if its draft cannot be read. It then opens at
  // its latest run.
  const isUntouched = () => draft.isLoaded && draft.isNew && buffer.edits === 0
  async function openAt({ run, settings: used }: RunSummary): Promise<void> {
    const { document, ...options } = (await actions.prepare({ run, sample: 0 }))()
    if (!isUntouched()) return
    buffer.replace(document, { ...options, saved: true, undoable: false })
    // The run's settings are taken over. With the defaults, text from a local model would go to the default endpoint.
    if (settings() === DEFAULT_SETTINGS && used.endpoint !== undefined) setSettings({ ...DEFAULT_SETTINGS, ...used })
    draft.touch('streamed')
  }
  createEffect(
    () => (isUntouched() ? runs.all().at(-1) : undefined),
    (latest) => latest && attempt(() => openAt(latest)),
  )

  function receive(line: RunsLine): void {
    if (line.kind !== 'draft') return runs.receive(line)
    showSetAside(line.shelf)
    setUnreadableFiles(line.unreadable)
    draft.heard(line.revision)
  }

  function connect(): void {
    const lines = createPacer(receive)
    function cursor() {
      lines.drain()
      return { sessionId, after: String(runs.lastSettled()) }
    }
    follow(runsRoute, { cursor, onLine: lines.push, onError: setFeedError })
    void draft.sync()
    onCleanup(() => void draft.sync())
  }

  return {
    sessionId,
    buffer,
    runs,
    draft,
    actions,
    node: createMemo(() => buffer.marks.node, { equals: isSameNode }),
    settings,
    logprob,
    configure(changes) {
      setSettings({ ...settings(), ...changes.settings })
      setLogprob({ ...logprob(), ...changes.logprob })
      draft.touch()
    },
    wrongEntries,
    setWrongEntry(field, entry) {
      if (entry === wrongEntries()[field]) return
      setWrongEntries({ ...wrongEntries(), [field]: entry })
      setActionError(undefined)
    },
    setAside,
    unreadable: createMemo(() => [...unreadableFiles(), ...runs.all().flatMap((run) => run.unreadable ?? [])]),
    isReconnected,
    isBusy: createMemo(() => (actions.starting() ?? runs.live() ?? pendingRun()) !== undefined),
    setComposing,
    problem: () => actionError() ?? feedError() ?? draft.error,
    attempt,
    connect,
  }
}

/** How many sessions keep their workbench, with its undo history. One that is unsaved or on screen is never dropped. */
const KEPT_WORKBENCHES = 3
const workbenches = new Map<string, { workbench: Workbench; dispose(): void }>()

/** A workbench outlives the view that first asks for it, so its root has no owner. */
const createDetached = (sessionId: string) =>
  runWithOwner(null, () => createRoot((dispose) => ({ workbench: createWorkbench(sessionId), dispose })))

/** The session's workbench, which follows the host for as long as the current owner lives. */
export function useWorkbench(session: Session): Workbench {
  const entry = workbenches.get(session.id) ?? createDetached(session.id)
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
  createEffect(session.running, (isRunning) => (isRunning ? undefined : workbench.actions.forgetStart()), {
    defer: true,
  })
  return workbench
}
