import * as v from 'valibot'
import type { ModelAnswer } from '../../core/endpoint/answer.ts'
import type { AttemptNumbers } from '../../core/request/attempts.ts'
import type { RequestNote } from '../../core/request/notes.ts'
import type { Head, RequestRow } from '../../core/request/rows.ts'
import { RequestEdit, SettingEdits } from '../../core/trial/edit.ts'
import type { EditableText } from '../../core/trial/editable.ts'
import { MAX_CALLS } from '../../core/trial/limits.ts'
import { NamedOutcome } from '../../core/trial/outcome.ts'
import type { SamplerHalt } from '../../core/trial/sampler.ts'
import type { TrialSample } from '../../core/trial/tally.ts'
import { defineRoute, QueryNumber, SessionId } from '../../wire/route.ts'

/** What the variants beside the original are called. */
export const VARIANT_NAMES = ['A', 'B', 'C', 'D'] as const
export const PARTS_PER_PAGE = 50

export const Variant = v.object({
  name: v.picklist(VARIANT_NAMES),
  edits: v.array(RequestEdit),
  settings: SettingEdits,
})
export type Variant = v.InferOutput<typeof Variant>

export interface AttemptPlace extends AttemptNumbers {
  sessionId: string
}

/** What the page needs to know of an attempt before it lists its parts. */
export interface RerunSubject {
  place: AttemptPlace
  /** As recorded. For a raw completion, `provider` is the name of an endpoint. */
  settings: SettingEdits
  providers: { id: string; models: string[] }[]
  notes: RequestNote[]
  recorded: ModelAnswer
  toolNames: string[]
  /** The host that served the attempt, if that was recorded. */
  servedBy?: string
}

export interface PartRow {
  part: number
  head: Head
  /** A line of its text: its start, or the place where the search matched. */
  excerpt: string
}

export interface VariantPlan {
  /** Why it cannot be sent, if it cannot. */
  problem?: string
  /** Estimates: one call's input, and how much of that the original starts with too. */
  tokens: number
  sharedTokens: number
  /** Where it would go. Any other host than `servedBy` must be accepted by the user. */
  host?: string
  efforts: string[]
  /** The parts that it lacks, which includes those that went along with a dropped one. */
  goneParts: number[]
  diff: RequestRow[]
}

/** The original has no name. */
export type RerunVariant = Omit<Variant, 'name'> & { name?: Variant['name']; host: string }
export type RerunSample = TrialSample & { variant: number }

export interface RerunState {
  isRunning: boolean
  /** Calls asked for, in all. */
  planned: number
  /** Calls made, with retries. */
  sent: number
  halt?: SamplerHalt
}

export interface Rerun extends RerunState {
  id: string
  createdAt: number
  outcome: NamedOutcome
  /** The original first. */
  variants: RerunVariant[]
  /** In the order in which they ended. */
  samples: RerunSample[]
}

export type RerunSummary = Pick<Rerun, 'id' | 'createdAt' | 'isRunning'> & { calls: number }

export interface RerunLine extends RerunState {
  /** The samples from number `from` on. */
  from: number
  samples: RerunSample[]
  /** The end of each answer that is still coming. */
  arriving: { variant: number; text: string }[]
  /** Why the newest samples could not be stored. */
  unsaved?: string
}

/** Room for a large tool result that was replaced whole. */
const maxBodyBytes = 8 * 2 ** 20

/** A query gives a number as text, and a body as a number. */
const Ordinal = v.union([QueryNumber, v.pipe(v.number(), v.safeInteger(), v.minValue(0))], 'must be a whole number')
const Calls = v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(MAX_CALLS))
const place = { sessionId: SessionId, turn: Ordinal, step: Ordinal, attempt: Ordinal }
const ofRerun = { ...place, id: v.pipe(v.string(), v.regex(/^[\w-]{1,32}$/, 'must be the id of a rerun')) }
const variants = v.pipe(v.array(Variant), v.maxLength(VARIANT_NAMES.length))

/** The attempt that wrote a message, or else the latest that fits the numbers given. */
export const rerunSubjectRoute = defineRoute<RerunSubject>()({
  name: 'rerun-subject',
  method: 'GET',
  input: v.object({
    sessionId: SessionId,
    messageId: v.optional(v.string()),
    ...v.entriesFromList(['turn', 'step', 'attempt'], v.optional(Ordinal)),
  }),
})

/** A page of the parts that hold `search`. Without `from`, it is the last page. */
export const rerunPartsRoute = defineRoute<{ count: number; from: number; rows: PartRow[] }>()({
  name: 'rerun-parts',
  method: 'GET',
  input: v.object({
    ...place,
    from: v.optional(Ordinal),
    search: v.optional(v.pipe(v.string(), v.maxLength(200)), ''),
  }),
})

export const rerunTextsRoute = defineRoute<(EditableText & { type: string; name?: string })[]>()({
  name: 'rerun-texts',
  method: 'GET',
  input: v.object({ ...place, part: Ordinal }),
})

/** The original first. It makes no call. */
export const rerunPlanRoute = defineRoute<VariantPlan[]>()({
  name: 'rerun-plan',
  method: 'POST',
  maxBodyBytes,
  input: v.object({ ...place, variants }),
})

/** `acceptedHosts` is only compared with where the providers go: it cannot send anything anywhere. */
export const rerunStartRoute = defineRoute<Rerun>()({
  name: 'rerun-start',
  method: 'POST',
  maxBodyBytes,
  input: v.object({
    ...place,
    variants,
    calls: Calls,
    outcome: NamedOutcome,
    acceptedHosts: v.optional(v.array(v.string()), []),
  }),
})
export type RerunOrder = v.InferOutput<typeof rerunStartRoute.input>

/** `calls` is for each variant. */
export const rerunMoreRoute = defineRoute<Rerun>()({
  name: 'rerun-more',
  method: 'POST',
  input: v.object({ ...ofRerun, calls: Calls }),
})

/** The newest first. `problems` names each stored file that cannot be read. */
export const rerunListRoute = defineRoute<{ reruns: RerunSummary[]; problems: string[] }>()({
  name: 'rerun-list',
  method: 'GET',
  input: v.object(place),
})

export const rerunRoute = defineRoute<Rerun>()({ name: 'rerun', method: 'GET', input: v.object(ofRerun) })

export const rerunFeedRoute = defineRoute<RerunLine>()({
  name: 'rerun-feed',
  method: 'GET',
  input: v.object({ ...ofRerun, from: Ordinal }),
})

export const rerunStopRoute = defineRoute<object>()({ name: 'rerun-stop', method: 'POST', input: v.object(ofRerun) })

export const rerunDeleteRoute = defineRoute<object>()({
  name: 'rerun-delete',
  method: 'POST',
  input: v.object(ofRerun),
})

/** The page judges the answers, so that a slow pattern cannot hold up dsh. The host only keeps the outcome. */
export const rerunOutcomeRoute = defineRoute<object>()({
  name: 'rerun-outcome',
  method: 'POST',
  input: v.object({ ...ofRerun, outcome: NamedOutcome }),
})

/** Answers with the text of a check's file. `matched` of the variant's answers met `outcome`. */
export const rerunCheckRoute = defineRoute<never>()({
  name: 'rerun-check',
  method: 'POST',
  input: v.object({ ...ofRerun, variant: Ordinal, outcome: NamedOutcome, matched: Ordinal }),
})

export { rerunViewsRoute } from './views-route.ts'
