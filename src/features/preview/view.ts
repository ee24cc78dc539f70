// What the dialog shows of a session and of one request.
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
import { inSlices } from '../../harness/slices.ts'
import { previewOf } from './excerpts.ts'
import { type AttemptSummary, PAGE_ROWS, type PreviewTab, type RequestView } from './routes.ts'
import { spendingOf } from './spending.ts'

function summarize(each: Attempt, broke: boolean): AttemptSummary {
  const { turn, step, attempt, inherited } = each
  const outcome = wasSent(each) ? each.outcome : 'notSent'
  return { turn, step, attempt, outcome, inherited, broke, billed: billedOf(each) }
}

/** For a session that dsh is not running: an attempt without an end is one that a crash cut off. */
export const asStopped = (summary: AttemptSummary): AttemptSummary =>
  summary.outcome === 'streaming' ? { ...summary, outcome: 'interrupted' } : summary

/**
 * Telling whether an attempt broke the cached prefix can need its request rebuilt, so the work is done in slices that
 * keep dsh responsive.
 */
export async function summarizeAttempts(log: SessionLog, template: Template | undefined): Promise<AttemptSummary[]> {
  const summaries: AttemptSummary[] = []
  let previous: Attempt | undefined
  const attempts = attemptsOf(log)
  await inSlices(0, attempts.length, (position) => {
    const attempt = attempts[position]
    summaries.push(summarize(attempt, previous !== undefined && brokePrefix(log, previous, attempt, template)))
    if (wasSent(attempt)) previous = attempt
  })
  return summaries
}

export function rowsOf({ frame: request, layout, previous }: Selection, tab: PreviewTab): RequestRows {
  switch (tab) {
    case 'request':
      return requestRows(request.parts)
    case 'changes':
      return listRows(diffRows(previous()?.parts ?? [], request.parts))
    case 'body':
      return bodyRows(bodyOf(request, layout))
    case 'tokens':
      return listRows([])
  }
}

function anchorsOf({ frame: request, previous }: Selection): RequestView['anchors'] {
  const { parts } = request
  const starts = startRows(parts)
  const anchors: RequestView['anchors'] = {}
  parts.forEach(({ section }, index) => (anchors[section] ??= starts[index]))
  const before = previous()
  const parting = before && findParting(before, request)
  if (parting?.after) anchors.fresh = starts[parting.index]
  return anchors
}

export function viewOf(selection: Selection, tab: PreviewTab, firstRow = Infinity): RequestView {
  const { frame: request, layout } = selection
  const before = selection.previous()
  const change = before && changeBetween(before, request)
  const rows = rowsOf(selection, tab)
  const from = Math.max(0, Math.min(firstRow, rows.length - PAGE_ROWS))
  const length = Math.min(PAGE_ROWS, rows.length)
  return {
    attempt: summarize(request.attempt, change?.broke ?? false),
    settings: { ...request.settings },
    failure: request.attempt.finish?.failure?.message,
    layout,
    usedLayout: usedLayout(request).layout,
    layouts: layoutsOf(request),
    notes: requestNotes(request, layout),
    tokens: tokensOf(request.parts),
    contextWindow: request.attempt.context?.contextWindow,
    change,
    spending: tab === 'tokens' ? spendingOf(request.parts) : undefined,
    anchors: tab === 'request' ? anchorsOf(selection) : {},
    rowCount: rows.length,
    rows: Array.from({ length }, (_, at) => previewOf(rows.at(from + at))),
    from,
  }
}
