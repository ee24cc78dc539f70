import { boundOutcomes, parseOutcomes } from '../../../src/features/suggest/outcomes.ts'
import type { SuggestionOutcome } from '../../../src/features/suggest/routes.ts'
import { settings } from './settings.ts'

/** Shared with dsh-prompt-for-me, so that someone who switches keeps what it has learnt. */
const KEY = 'dsh.prompt-for-me.outcomes.v2'

/** Outcomes that localStorage refused. This page still uses them, and tries again with its next write. */
let unsaved: SuggestionOutcome[] = []

function stored(): SuggestionOutcome[] {
  try {
    return parseOutcomes(localStorage.getItem(KEY))
  } catch {
    return []
  }
}

/** The stored outcomes: masked, within the limits, and none from before "Forget my history". */
export function readOutcomes(): SuggestionOutcome[] {
  const remembered = [...stored(), ...unsaved].filter(({ at }) => at > settings().preferences.forgottenAt)
  return boundOutcomes(remembered, settings())
}

export function recordOutcome(outcome: Omit<SuggestionOutcome, 'at'>): void {
  unsaved = boundOutcomes([...unsaved, { ...outcome, at: Date.now() }], settings())
  saveOutcomes()
}

/** Rewrites storage, which also masks what another program left there and drops what was forgotten. */
export function saveOutcomes(outcomes = readOutcomes()): void {
  try {
    if (outcomes.length > 0) localStorage.setItem(KEY, JSON.stringify(outcomes))
    else localStorage.removeItem(KEY)
    unsaved = []
  } catch {
    // Storage is full or forbidden.
  }
}
