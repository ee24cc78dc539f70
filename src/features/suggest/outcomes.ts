import * as v from 'valibot'
import { type Masker, maskerOf } from '../../core/redact/index.ts'
import type { OutcomeLimits, SuggestionOutcome } from './routes.ts'
import { maskAndCut, newest } from './sizes.ts'

/** An outcome as releases have written it to localStorage. The schema is apart from the route's, which may change. */
const StoredOutcome = v.pipe(
  v.object({
    sessionId: v.string(),
    action: v.picklist(['submitted', 'cycled']),
    origin: v.picklist(['manual', 'suggestion-exact', 'suggestion-edited']),
    originalText: v.optional(v.string()),
    finalText: v.optional(v.string()),
    provider: v.optional(v.string()),
    at: v.number(),
  }),
  v.transform((written): SuggestionOutcome => written),
)

/** The valid outcomes in stored JSON. Damage costs only the records that it touches. */
export function parseOutcomes(json: string | null): SuggestionOutcome[] {
  let stored: unknown
  try {
    stored = JSON.parse(json ?? '[]')
  } catch {
    return []
  }
  if (!Array.isArray(stored)) return []
  return stored.flatMap((record) => {
    const parsed = v.safeParse(StoredOutcome, record)
    return parsed.success ? [parsed.output] : []
  })
}

export const textsOf = ({ originalText, finalText }: SuggestionOutcome) => [originalText, finalText]

/**
 * The newest outcomes within the limits, masked. By default, a secret that is found in one outcome is masked in all. Of
 * a rejected suggestion, the user's edit is dropped.
 */
export function boundOutcomes(
  outcomes: readonly SuggestionOutcome[],
  limits: OutcomeLimits,
  masker: Masker = maskerOf(outcomes.map(textsOf)),
): SuggestionOutcome[] {
  const mask = (text?: string) => text && maskAndCut(masker, text, limits.maxCandidateBytes)
  const masked = outcomes.slice(Math.max(0, outcomes.length - limits.maxLocalOutcomes)).map((outcome) => ({
    ...outcome,
    originalText: mask(outcome.originalText),
    finalText: outcome.action === 'submitted' ? mask(outcome.finalText) : undefined,
  }))
  return newest(masked, limits.maxLocalOutcomes, limits.maxLocalOutcomesBytes)
}

/** How many suggestions were offered, and how many of them were sent, edited or not. */
export function acceptance(outcomes: readonly SuggestionOutcome[]): { offered: number; accepted: number } {
  const offered = outcomes.filter(({ origin, originalText }) => origin !== 'manual' || originalText !== undefined)
  const accepted = offered.filter(({ action, origin }) => action === 'submitted' && origin !== 'manual')
  return { offered: offered.length, accepted: accepted.length }
}
