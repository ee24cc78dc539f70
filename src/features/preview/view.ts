// What the dialog shows of a session and of one request.
import { setImmediate } from 'node:timers/promises'
import type { Attempt, SessionLog } from '../../core/log/index.ts'
import { attemptsOf, billedOf, wasSent } from '../../core/request/attempts.ts'
import { diffRows } from '../../core/request/diff.ts'
import { findParting } from '../../core/request/difference.ts'
import type { Template } from '../../core/request/gemini/prompt.ts'
import { requestNotes } from '../../core/request/notes.ts'
import { tokensOf } from '../../core/request/parts.ts'
import { brokePrefix, changeBetween } from '../../core/request/prefix.ts'
import { bodyOf, layoutsOf, usedLayout } from '../../core/request/rebuild.ts'
import { bodyRows, listRows, requestRows, type RequestRows, startRows } from '../../core/request/rows.ts'
import type { Selection } from '../../core/request/select.ts'
import { previewOf } from './excerpts.ts'
import { type AttemptSummary, PAGE_ROWS, type PreviewTab, type RequestView } from './routes.ts'
import { spendingOf } from './spending.ts'

const SLICE_MS = 8

function summarize(each: Attempt, broke: boolean): AttemptSummary {
  const { turn, step, attempt, inherited } = each
  const outcome = wasSent(each) ? each.outcome : 'notSent'
  return { turn, step, attempt, outcome, inherited, broke, billed: billedOf(each) }
}

/** In a session that dsh is not running, a call without an end is one that a crash cut off. */
export const asStopped = (summary: AttemptSummary): AttemptSummary =>
  summary.outcome === 'streaming' ? { ...summary, outcome: 'interrupted' } : summary

/** A prefix can take a rebuild to judge, so a long session is gone through in slices that keep dsh responsive. */
export async function summarizeAttempts(log: SessionLog, template: Template | undefined): Promise<AttemptSummary[]> {
  const summaries: AttemptSummary[] = []
  let previous: Attempt | undefined
  let sliceStart = performance.now()
  for (const attempt of attemptsOf(log)) {
    summaries.push(summarize(attempt, previous !== undefined && brokePrefix(log, previous, attempt, template)))
    if (wasSent(attempt)) previous = attempt
    if (performance.now() - sliceStart < SLICE_MS) continue
    await setImmediate()
    sliceStart = performance.now()
  }
  return summaries
}

export function rowsOf({ frame, layout, previous }: Selection, tab: PreviewTab): RequestRows {
  switch (tab) {
    case 'request':
      return requestRows(frame.parts)
    case 'changes':
      return listRows(diffRows(previous()?.parts ?? [], frame.parts))
    case 'body':
      return bodyRows(bodyOf(frame, layout))
    case 'tokens':
      return listRows([])
  }
}

function anchorsOf({ frame, previous }: Selection): RequestView['anchors'] {
  const { parts } = frame
  const starts = startRows(parts)
  const anchors: RequestView['anchors'] = {}
  parts.forEach(({ section }, index) => (anchors[section] ??= starts[index]))
  const before = previous()
  const parting = before && findParting(before, frame)
  if (parting?.after) anchors.fresh = starts[parting.index]
  return anchors
}

export function viewOf(selection: Selection, tab: PreviewTab, firstRow = Infinity): RequestView {
  const { frame, layout } = selection
  const before = selection.previous()
  const change = before && changeBetween(before, frame)
  const rows = rowsOf(selection, tab)
  const from = Math.max(0, Math.min(firstRow, rows.length - PAGE_ROWS))
  const length = Math.min(PAGE_ROWS, rows.length)
  return {
    attempt: summarize(frame.attempt, change?.broke ?? false),
    settings: { ...frame.settings },
    failure: frame.attempt.finish?.failure?.message,
    layout,
    usedLayout: usedLayout(frame).layout,
    layouts: layoutsOf(frame),
    notes: requestNotes(frame, layout),
    tokens: tokensOf(frame.parts),
    contextWindow: frame.attempt.context?.contextWindow,
    change,
    spending: tab === 'tokens' ? spendingOf(frame.parts) : undefined,
    anchors: tab === 'request' ? anchorsOf(selection) : {},
    rowCount: rows.length,
    rows: Array.from({ length }, (_, at) => previewOf(rows.at(from + at))),
    from,
  }
}
