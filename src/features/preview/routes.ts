import * as v from 'valibot'
import type { Outcome } from '../../core/log/index.ts'
import type { AttemptNumbers, Billed } from '../../core/request/attempts.ts'
import type { RequestAnswer } from '../../core/request/export.ts'
import type { Extension } from '../../core/request/extensions.ts'
import { type Layout, LAYOUTS } from '../../core/request/layouts/proven.ts'
import type { RequestNote } from '../../core/request/notes.ts'
import type { Part } from '../../core/request/parts.ts'
import type { Change } from '../../core/request/prefix.ts'
import type { Head, RequestRow } from '../../core/request/rows.ts'
import type { BilledTokens, SessionTotals } from '../../core/usage/billed.ts'
import type { PrefixBreak, Rebilled } from '../../core/usage/breaks.ts'
import type { Costs } from '../../core/usage/costs.ts'
import type { Deed } from '../../core/usage/deed.ts'
import { defineRoute, QueryNumber, SessionId } from '../../wire/route.ts'

export interface AttemptSummary extends AttemptNumbers {
  outcome: Outcome | 'notSent'
  inherited: boolean
  broke: boolean
  billed?: Billed
  /** How many of its tool calls have a result, and whether one of those is an error. */
  results: number
  toolFailed: boolean
}

export interface ListedAttempt extends AttemptSummary, Deed {
  tokens?: BilledTokens
}

export interface AttemptListing {
  attempts: ListedAttempt[]
  /** The first words of each turn's prompt, by the turn's number. */
  prompts: Record<number, string>
  isRunning: boolean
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

/** Some of the rows of one list. */
export interface RowPage {
  rowCount: number
  /** Up to `PAGE_ROWS` from row `from` on, each cut to its start. */
  rows: (RequestRow & Excerpt)[]
  from: number
}

export interface RequestView extends RowPage {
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
  /** With the `request` tab: the first page of the `answer` list. */
  answer?: RowPage
  /** With the `extensions` tab. Their values are its rows. */
  extensions?: Omit<Extension, 'value'>[]
}

export const PAGE_ROWS = 80
/** How many characters of one row the page holds at a time. */
export const EXCERPT_LENGTH = 20_000

export const TABS = ['request', 'changes', 'tokens', 'body', 'extensions'] as const
export type PreviewTab = (typeof TABS)[number]
/** The lists of rows: one for each tab, and the answer, which stands beside the request. */
const LISTS = [...TABS, 'answer'] as const
export type ListName = (typeof LISTS)[number]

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
const list = { ...request, tab: choice(LISTS) }

const RequestQuery = v.object(request)
export type RequestQuery = v.InferOutput<typeof RequestQuery>
export type RequestInput = v.InferInput<typeof RequestQuery>

// In the public names of these routes, `frame` means an attempt's request.
export const requestRoute = defineRoute<RequestAnswer>()({
  name: 'frame',
  method: 'GET',
  input: v.object({ ...request, mask: Flag }),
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
const Query = v.pipe(v.string(), v.nonEmpty(), v.maxLength(MAX_QUERY_LENGTH))

export const searchRoute = defineRoute<Matches>()({
  name: 'frame-search',
  method: 'GET',
  input: v.object({ ...list, query: Query }),
})

/** Answers with plain text, to be saved or copied. `part` is the one that starts at `row` of the `request` or `answer` list. */
export const exportRoute = defineRoute<never>()({
  name: 'frame-export',
  method: 'GET',
  input: v.object({
    ...request,
    what: choice(['file', 'body', 'curl', 'part']),
    of: v.optional(choice(['request', 'answer']), 'request'),
    row: v.optional(QueryNumber, '0'),
    exact: Flag,
  }),
})

/** One part of the session that holds a text. */
export interface Hit {
  /** Among the session's attempts. One past the last is the next request. */
  position: number
  /** Where in that attempt: its request, which the part entered there, or its answer. */
  list: 'request' | 'answer'
  head: Head
  row: number
  /** -1 for a match in a tool's name. */
  offset: number
  excerpt: string
}

export interface SessionMatches {
  /** Where the text first entered a request. */
  first?: Hit
  /** In the session's order. */
  hits: Hit[]
  hasMore: boolean
}

export const findRoute = defineRoute<SessionMatches>()({
  name: 'frame-find',
  method: 'GET',
  input: v.object({ sessionId: SessionId, query: Query }),
})

export interface ListedBreak extends Rebilled, Pick<PrefixBreak, 'cause' | 'first'> {
  /** Among the session's attempts. */
  position: number
}

export interface SessionUsage extends AttemptListing {
  totals: SessionTotals
  costs: Costs
  breaks: ListedBreak[]
  /** For each compaction, the position of the first attempt after it. */
  compactions: number[]
}

export const usageRoute = defineRoute<SessionUsage>()({
  name: 'usage',
  method: 'GET',
  input: v.object({ sessionId: SessionId }),
})
