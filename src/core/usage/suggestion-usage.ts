import * as v from 'valibot'

/** Under `$DSH_HOME/promptlab/`. The suggest feature writes it, and `promptlab usage` reads it. */
export const SUGGESTION_USAGE_FOLDER = 'suggest-usage'

/** Every time zone's day starts on a quarter of an hour, so counts of this grain can be summed by day in any of them. */
export const USAGE_PERIOD_MS = 15 * 60_000

const count = v.number()

/** Format 1: the suggestion calls of one UTC day. It holds no text and names no session. */
export const StoredSuggestionUsage = v.object({
  format: v.literal(1),
  periods: v.array(
    v.object({
      /** When the quarter of an hour began, in epoch milliseconds. */
      start: count,
      calls: count,
      unreported: count,
      tokens: v.object({ input: count, cached: count, output: count }),
    }),
  ),
})
