import * as v from 'valibot'
import type { Outcome } from '../../core/log/index.ts'
import type { AttemptNumbers, Billed } from '../../core/request/attempts.ts'
import type { RequestAnswer } from '../../core/request/export.ts'
import { type Layout, LAYOUTS } from '../../core/request/layouts/proven.ts'
import type { RequestNote } from '../../core/request/notes.ts'
import type { Part } from '../../core/request/parts.ts'
import type { Change } from '../../core/request/prefix.ts'
import type { Head, RequestRow } from '../../core/request/rows.ts'
import { defineRoute, QueryNumber, SessionId } from '../../wire/route.ts'
import { defineViewsRoute } from '../../wire/views.ts'

export interface AttemptSummary extends AttemptNumbers {
  outcome: Outcome | 'notSent'
  inherited: boolean
  broke: boolean
  billed?: Billed
}

export interface Spending {
  shares: Record<'system' | 'tools' | 'history' | 'results', number>
  dearestTools: (Head & { row: number })[]
  dearestMessages: (Head & { row: number; start: string })[]
}

/** A stretch of a row's text. */
export interface Excerpt {
  text: string
  from: number
  /** The length of the whole text. */
  length: number
}

export interface RequestView {
  attempt: AttemptSummary
  settings: Record<string, unknown>
  failure?: string
  layout: Layout
  usedLayout: Layout
  layouts: Layout[]
  notes: RequestNote[]
  tokens: number
  contextWindow?: number
  change?: Change
  /** With the `tokens` tab. */
  spending?: Spending
  /** With the `request` tab: the rows at which its sections start, and the first that the previous request lacked. */
  anchors: Partial<Record<Part['section'] | 'fresh', number>>
  rowCount: number
  /** Up to `PAGE_ROWS` from row `from` on, each cut to its start. */
  rows: (RequestRow & Excerpt)[]
  from: number
}

export const PAGE_ROWS = 80
/** How many characters of one row the page holds at a time. */
export const EXCERPT_LENGTH = 20_000

export const TABS = ['request', 'changes', 'tokens', 'body'] as const
export type PreviewTab = (typeof TABS)[number]

const choice = <const Options extends readonly string[]>(options: Options) =>
  v.picklist(options, `must be one of ${options.join(', ')}`)

const Flag = v.pipe(
  v.optional(choice(['0', '1']), '0'),
  v.transform((value) => value === '1'),
)

const request = {
  sessionId: SessionId,
  turn: v.optional(QueryNumber),
  step: v.optional(QueryNumber),
  attempt: v.optional(QueryNumber),
  next: Flag,
  as: v.optional(choice(LAYOUTS)),
}
const list = { ...request, tab: choice(TABS) }

const RequestQuery = v.object(request)
export type RequestQuery = v.InferOutput<typeof RequestQuery>
export type RequestInput = v.InferInput<typeof RequestQuery>

// In the public names of these routes, `frame` means an attempt's request.
export const requestRoute = defineRoute<RequestAnswer>()({
  name: 'frame',
  method: 'GET',
  input: v.object({ ...request, mask: Flag }),
})

export const attemptsRoute = defineRoute<{ attempts: AttemptSummary[]; isRunning: boolean }>()({
  name: 'frame-attempts',
  method: 'GET',
  input: v.object({ sessionId: SessionId }),
})

/** One page of a request's rows. Without `from`, it is the last page. */
export const viewRoute = defineRoute<RequestView>()({
  name: 'frame-view',
  method: 'GET',
  input: v.object({ ...list, from: v.optional(QueryNumber) }),
})

export const excerptRoute = defineRoute<Excerpt>()({
  name: 'frame-excerpt',
  method: 'GET',
  input: v.object({ ...list, row: QueryNumber, from: QueryNumber }),
})

export interface Matches {
  /** An offset of -1 is a match in the row's heading. */
  found: [row: number, offset: number][]
  hasMore: boolean
}

export const MAX_QUERY_LENGTH = 200

export const searchRoute = defineRoute<Matches>()({
  name: 'frame-search',
  method: 'GET',
  input: v.object({ ...list, query: v.pipe(v.string(), v.nonEmpty(), v.maxLength(MAX_QUERY_LENGTH)) }),
})

/** Answers with plain text, to be saved or copied. `part` is the one that starts at `row` of the `request` tab. */
export const exportRoute = defineRoute<never>()({
  name: 'frame-export',
  method: 'GET',
  input: v.object({
    ...request,
    what: choice(['file', 'body', 'curl', 'part']),
    row: v.optional(QueryNumber, '0'),
    exact: Flag,
  }),
})

export const previewViewsRoute = defineViewsRoute('views-frame')
