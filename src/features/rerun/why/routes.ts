import * as v from 'valibot'
import type { RequestEdit } from '../../../core/trial/edit.ts'
import { MAX_CALLS } from '../../../core/trial/limits.ts'
import { NamedOutcome } from '../../../core/trial/outcome.ts'
import type { TokensSpent } from '../../../core/trial/tally.ts'
import type { Progress } from '../../../core/trial/why/lab.ts'
import type { NamedCause, SearchReport } from '../../../core/trial/why/report.ts'
import type { SearchEstimate } from '../../../core/trial/why/study.ts'
import { defineRoute } from '../../../wire/route.ts'
import { attemptPlace } from '../routes.ts'

/** A stretch of the request, as the strip draws it. */
export interface StripCell {
  role: string
  /** From 0 to 1, where 1 is the most suspect cell. */
  heat: number
  isCause?: boolean
}

export interface ShownCause extends NamedCause {
  part: number
  passage: number
  /** The text around it. */
  before: string
  after: string
  /** Make the requests of its two counts. */
  editsWith: RequestEdit[]
  editsWithout: RequestEdit[]
}

export interface SearchView {
  outcome: NamedOutcome
  host: string
  startedAt: number
  calls: number
  tokens?: TokensSpent
  strip: StripCell[]
  /** While it runs. `suspects` counts the pieces that are left. */
  running?: { phase: Progress['phase']; suspects: number; pieces: number; failure?: string }
  /** Once it has ended. */
  report?: Omit<SearchReport, 'causes'> & { causes: ShownCause[] }
  /** Why its calls could not be stored, if they could not. */
  unsaved?: string
}

export interface SearchPlan extends SearchEstimate {
  host: string
  strip: StripCell[]
}

/** An attempt has one search for each outcome. */
const ofSearch = { ...attemptPlace, outcome: NamedOutcome }

export const whyPlanRoute = defineRoute<SearchPlan>()({ name: 'why-plan', method: 'POST', input: v.object(ofSearch) })

/** The attempt's searches, the latest first. */
export const whyListRoute = defineRoute<{ searches: SearchView[]; problems: string[] }>()({
  name: 'why-list',
  method: 'GET',
  input: v.object(attemptPlace),
})

/** Starts the search, or goes on with it. A search that has finished is only shown again. */
export const whyStartRoute = defineRoute<SearchView>()({
  name: 'why-start',
  method: 'POST',
  input: v.object({
    ...ofSearch,
    maxCalls: v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_CALLS)),
    acceptedHosts: v.array(v.string()),
  }),
})
export type SearchOrder = v.InferOutput<typeof whyStartRoute.input>

/** The attempt's running search after each change. A line with no search says that none is running. */
export const whyFeedRoute = defineRoute<{ search?: SearchView }>()({
  name: 'why-feed',
  method: 'GET',
  input: v.object(attemptPlace),
})

export const whyStopRoute = defineRoute<object>()({ name: 'why-stop', method: 'POST', input: v.object(attemptPlace) })

export const whyDeleteRoute = defineRoute<object>()({ name: 'why-delete', method: 'POST', input: v.object(ofSearch) })

/** Answers with the file of a check: the request without that cause, and the rate that was seen for it. */
export const whyCheckRoute = defineRoute<never>()({
  name: 'why-check',
  method: 'POST',
  input: v.object({ ...ofSearch, cause: v.pipe(v.number(), v.integer(), v.minValue(0)) }),
})
