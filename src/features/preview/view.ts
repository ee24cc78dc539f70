// What the dialog shows of one request.
import { diffRows } from '../../core/request/diff.ts'
import { findParting } from '../../core/request/difference.ts'
import type { Extension } from '../../core/request/extensions.ts'
import { requestNotes } from '../../core/request/notes.ts'
import { tokensOf } from '../../core/request/parts.ts'
import { changeBetween } from '../../core/request/prefix.ts'
import { bodyOf, layoutsOf, usedLayout } from '../../core/request/rebuild.ts'
import { bodyRows, listRows, requestRows, type RequestRows, startRows } from '../../core/request/rows.ts'
import type { Selection } from '../../core/request/select.ts'
import { answerParts } from './answer.ts'
import { previewOf } from './excerpts.ts'
import { summarizeAttempt } from './listing.ts'
import { type ListName, PAGE_ROWS, type RequestView, type RowPage } from './routes.ts'
import { spendingOf } from './spending.ts'

/** `extensions` is filled only for the list of that name, as it takes the log's raw events. */
export interface Opened extends Selection {
  extensions?: Extension[]
}

/** The rows of an answer have no section and no number, which are those of a request. */
function answerRows({ rebuilt: { log, attempt } }: Selection): RequestRows {
  const { length, at } = requestRows(answerParts(log, attempt))
  return {
    length,
    at(index) {
      const { head, ...row } = at(index)
      return { ...row, section: undefined, head: head && { ...head, number: undefined } }
    },
  }
}

/** `dsh_session_log` as JSON: a row for what it says of the session, and one for each event. */
function extensionRows(extensions: Extension[] = []): RequestRows {
  const value = extensions.find((extension) => extension.value)?.value
  if (!value) return listRows([])
  const { events, ...envelope } = value
  const text = (index: number) => JSON.stringify(index === 0 ? envelope : events[index - 1], null, 2)
  return { length: events.length + 1, at: (index) => ({ type: 'json', text: text(index) }) }
}

export function rowsOf(opened: Opened, list: ListName): RequestRows {
  const { rebuilt: request, layout, previous } = opened
  switch (list) {
    case 'request':
      return requestRows(request.parts)
    case 'changes':
      return listRows(diffRows(previous()?.parts ?? [], request.parts))
    case 'body':
      return bodyRows(bodyOf(request, layout))
    case 'answer':
      return answerRows(opened)
    case 'extensions':
      return extensionRows(opened.extensions)
    case 'tokens':
      return listRows([])
  }
}

function anchorsOf({ rebuilt: request, previous }: Selection): RequestView['anchors'] {
  const { parts } = request
  const starts = startRows(parts)
  const anchors: RequestView['anchors'] = {}
  parts.forEach(({ section }, index) => (anchors[section] ??= starts[index]))
  const before = previous()
  const parting = before && findParting(before, request)
  if (parting?.after) anchors.fresh = starts[parting.index]
  return anchors
}

function pageOf(rows: RequestRows, firstRow: number): RowPage {
  const from = Math.max(0, Math.min(firstRow, rows.length - PAGE_ROWS))
  const length = Math.min(PAGE_ROWS, rows.length)
  return { rowCount: rows.length, rows: Array.from({ length }, (_, at) => previewOf(rows.at(from + at))), from }
}

export function viewOf(opened: Opened, list: ListName, firstRow = Infinity): RequestView {
  const { rebuilt: request, layout } = opened
  const before = opened.previous()
  const change = before && changeBetween(before, request)
  return {
    attempt: summarizeAttempt(request.log, request.attempt, change?.broke ?? false),
    settings: { ...request.settings },
    failure: request.attempt.finish?.failure?.message,
    layout,
    usedLayout: usedLayout(request).layout,
    layouts: layoutsOf(request),
    notes: requestNotes(request, layout),
    tokens: tokensOf(request.parts),
    contextWindow: request.attempt.context?.contextWindow,
    change,
    spending: list === 'tokens' ? spendingOf(request.parts) : undefined,
    anchors: list === 'request' ? anchorsOf(opened) : {},
    answer: list === 'request' && !request.isNext ? pageOf(answerRows(opened), 0) : undefined,
    extensions: opened.extensions?.map(({ value: _value, ...about }) => about),
    ...pageOf(rowsOf(opened, list), firstRow),
  }
}
