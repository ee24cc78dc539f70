// No session log records a suggestion call, so their tokens are counted here for `promptlab usage`.
import { errorMessage } from '../../core/error-message.ts'
import { addCalls, billedTokens, noCalls, oneCall } from '../../core/usage/billed.ts'
import { StoredSuggestionUsage, SUGGESTION_USAGE_FOLDER, USAGE_PERIOD_MS } from '../../core/usage/suggestion-usage.ts'
import type { Context } from '../../harness/context.ts'
import { openFileStore } from '../../harness/files.ts'
import { reportFailure } from '../../harness/scope.ts'
import type { Metric } from './routes.ts'

/** Gives the function that counts a call. A file that cannot be written is reported, and suggestions go on. */
export function openCallCounter(ctx: Context): (metric: Metric) => void {
  const store = openFileStore(ctx, SUGGESTION_USAGE_FOLDER, StoredSuggestionUsage)
  return ({ at, usage }) => {
    const start = at - (at % USAGE_PERIOD_MS)
    store
      .update(new Date(at).toISOString().slice(0, 10), (stored) => {
        const periods = stored?.periods ?? []
        if (!periods.some((period) => period.start === start)) periods.push({ start, ...noCalls() })
        addCalls(
          periods.find((period) => period.start === start)!,
          oneCall(billedTokens(usage)),
        )
        return { format: 1, periods }
      })
      .catch((error: unknown) => reportFailure('counting a suggestion call', errorMessage(error)))
  }
}
