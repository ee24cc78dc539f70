import * as v from 'valibot'
import type { SuggestConfig } from '../../config.ts'
import { GEMINI_MODE, PLAYGROUND_MODE } from '../../core/ids.ts'
import type { Usage } from '../../core/log/index.ts'
import { defineRoute, SessionId } from '../../wire/route.ts'

/** Playground and Gemini sessions hold documents, not requests to an agent. */
export const isRawMode = (mode?: string): boolean => mode === PLAYGROUND_MODE || mode === GEMINI_MODE

/** What became of a suggestion, or of a typed prompt. `provider` wrote the suggestion; older records lack it. */
export const SuggestionOutcome = v.object({
  sessionId: v.string(),
  action: v.picklist(['submitted', 'cycled']),
  origin: v.picklist(['manual', 'suggestion-exact', 'suggestion-edited']),
  originalText: v.optional(v.string()),
  finalText: v.optional(v.string()),
  provider: v.optional(v.string()),
  at: v.number(),
})
export type SuggestionOutcome = v.InferOutput<typeof SuggestionOutcome>

const Suggestion = v.object({ text: v.string(), provider: v.string() })
export type Suggestion = v.InferOutput<typeof Suggestion>

const SuggestRequest = v.strictObject({
  sessionId: SessionId,
  trigger: v.picklist(['automatic', 'explicit']),
  draft: v.optional(v.string(), ''),
  skipped: v.optional(v.array(Suggestion), []),
  outcomes: v.optional(v.array(SuggestionOutcome), []),
})
export type SuggestRequest = v.InferOutput<typeof SuggestRequest>

export type NoSuggestionReason =
  /** Automatic suggestions are off, or no turn has just been completed. */
  | 'not-due'
  /** A Playground, Gemini, subagent or archived session. */
  | 'excluded'
  | 'no-context'
  | 'no-model'
  /** A newer turn or request took over. */
  | 'retired'
  | 'timeout'
  | 'model-failed'
  | 'invalid-answer'

/**
 * `code` is dsh's name for a model's failure, such as `AUTH`. The provider's message is left out, since it may quote a
 * key.
 */
export type SuggestReply =
  | { kind: 'suggestion'; suggestion: Suggestion }
  | { kind: 'none'; reason: NoSuggestionReason; code?: string }

export type OutcomeLimits = Pick<SuggestConfig, 'maxLocalOutcomes' | 'maxLocalOutcomesBytes' | 'maxCandidateBytes'>

export interface Preferences {
  automatic: boolean
  /** Nothing from before this time, in epoch milliseconds, is drawn on. */
  forgottenAt: number
}

/** What every page is told through `status`. */
export interface SuggestView
  extends OutcomeLimits, Pick<SuggestConfig, 'maxCurrentCycleSkipped' | 'shortcut' | 'provider' | 'model'> {
  preferences: Preferences
}

/** One model call. It holds no text. Times are in milliseconds from the moment the host was asked. */
export interface Metric {
  at: number
  trigger: SuggestRequest['trigger']
  result: 'suggestion' | NoSuggestionReason
  code?: string
  route: { provider: string; model: string }
  bytes: Record<string, number>
  times: {
    preparation: number
    firstChunk?: number
    firstReasoning?: number
    firstText?: number
    suggestion?: number
    total: number
  }
  usage?: Usage
}

export const suggestRoute = defineRoute<SuggestReply>()({
  name: 'suggest',
  method: 'POST',
  input: SuggestRequest,
  maxBodyBytes: 4 * 2 ** 20,
})

export const automaticRoute = defineRoute<Preferences>()({
  name: 'suggest-automatic',
  method: 'POST',
  input: v.strictObject({ automatic: v.boolean() }),
})

export const forgetRoute = defineRoute<Preferences>()({
  name: 'suggest-forget',
  method: 'POST',
  input: v.strictObject({}),
})

export const metricsRoute = defineRoute<{ records: Metric[] }>()({
  name: 'metrics',
  method: 'GET',
  input: v.object({}),
})
