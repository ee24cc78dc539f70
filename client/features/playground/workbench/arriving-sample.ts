import { type Accessor, createEffect, createMemo } from 'solid-js'
import type { NodeId } from '../../../../src/core/request/playground/spans.ts'
import type { TokenTable } from '../../../../src/core/tokens/table.ts'
import type { Actions } from './actions.ts'
import type { DraftSync } from './draft-sync.ts'
import type { RunStore } from './run-store.ts'
import type { TextBuffer } from './text-buffer.ts'

interface Parts {
  buffer: TextBuffer
  runs: RunStore
  draft: DraftSync
  actions: Actions
  attempt(action: () => Promise<unknown>): void
  onError(error: unknown): void
}

/** Writes the sample that the document is waiting for into it, as its text arrives. Gives that sample's run. */
export function writeArrivingSample(
  { buffer, runs, draft, actions, attempt, onError }: Parts,
  isComposing: Accessor<boolean>,
): Accessor<number | undefined> {
  const runWithId = (id: string | undefined) =>
    id === undefined ? undefined : runs.all().findLast((summary) => summary.id === id)
  const pendingRun = () => runWithId(buffer.marks.pending?.id)?.run

  createEffect(
    () => runWithId(actions.starting()),
    (started) => started && actions.forgetStart(),
  )

  /** The pending run's samples as they were streamed, before the log's took their place. */
  let streamed: { run: number; tables: TokenTable[] } | undefined
  function writePending(node: NodeId, tables: TokenTable[]): void {
    const text = tables[node.sample]?.text ?? ''
    if (!runs.isFinal(node.run)) {
      streamed = { run: node.run, tables }
      return buffer.write(node, text)
    }
    // From 0.1.5 on, dsh logs a reply only when it ends. After a crash, the page has text that the log lacks.
    const isInterrupted = runs.summary(node.run)?.samples[node.sample]?.end === 'interrupted'
    if (isInterrupted && !text.startsWith(buffer.marks.pending!.written)) buffer.disown(node)
    else buffer.write(node, text)
    const seen = isInterrupted && streamed?.run === node.run ? streamed.tables : []
    const unlogged = seen.filter((table, at) => at !== node.sample && !(tables[at]?.text ?? '').startsWith(table.text))
    if (unlogged.length > 0) attempt(() => actions.setSamplesAside(node.run, unlogged))
    buffer.settle()
    draft.touch('streamed')
  }

  function writeWhatHasArrived(): void {
    const run = pendingRun()
    if (run === undefined) return
    const tables = runs.tables(run)
    if (tables && !isComposing()) writePending({ run, sample: buffer.marks.pending!.sample }, tables)
  }

  const pending = createMemo(() => buffer.marks.pending)
  createEffect(
    () => [pending(), runs.tablesVersion(), isComposing()],
    () => {
      // A workbench is under no error boundary, so an error that left this effect would stop every view.
      try {
        writeWhatHasArrived()
      } catch (error) {
        onError(error)
      }
    },
  )
  return pendingRun
}
