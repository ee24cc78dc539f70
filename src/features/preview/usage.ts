// The figures of the Usage view.
import type { Attempt, SessionLog } from '../../core/log/index.ts'
import { attemptsOf, wasSent } from '../../core/request/attempts.ts'
import type { Template } from '../../core/request/gemini/prompt.ts'
import { countWhile } from '../../core/timeline/tape.ts'
import { isCompaction, sessionTotals } from '../../core/usage/billed.ts'
import { type PrefixBreak, prefixBreak, rebilledBy } from '../../core/usage/breaks.ts'
import { costsOf } from '../../core/usage/costs.ts'
import type { Ledger } from '../../core/usage/ledger.ts'
import { inSlices } from '../../harness/slices.ts'
import type { AttemptListing, ListedBreak, SessionUsage } from './routes.ts'

/** Describing a break rebuilds two requests, so it is done once for each attempt that has ended. */
const described = new WeakMap<Attempt, PrefixBreak>()

async function breaksOf(
  log: SessionLog,
  listing: AttemptListing,
  template: Template | undefined,
): Promise<ListedBreak[]> {
  const attempts = attemptsOf(log)
  const listed = listing.attempts
  const breaks: ListedBreak[] = []
  let previous: Attempt | undefined

  /** The attempt of a break may have failed. Then the next that has a count paid for it, unless that broke anew. */
  function payerOf(position: number): Attempt {
    let at = position
    while (!listed[at].billed && listed[at + 1]?.broke === false) at++
    return attempts[at]
  }

  await inSlices(0, Math.min(listed.length, attempts.length), (position) => {
    const attempt = attempts[position]
    if (previous && listed[position].broke) {
      const found = described.get(attempt) ?? prefixBreak(log, previous, attempt, template)
      if (attempt.outcome !== 'streaming') described.set(attempt, found)
      breaks.push({
        position,
        cause: found.cause,
        first: found.first,
        ...rebilledBy(found, payerOf(position) ?? attempt),
      })
    }
    if (wasSent(attempt)) previous = attempt
  })
  return breaks
}

export async function usageOfSession(
  log: SessionLog,
  listing: AttemptListing,
  ledger: Ledger,
  template: Template | undefined,
): Promise<SessionUsage> {
  const attempts = attemptsOf(log)
  const compactions = log.entries
    .filter(isCompaction)
    .map(({ seq }) => countWhile(attempts.length, (at) => attempts[at].seq < seq))
  const figures = { totals: sessionTotals(log), costs: costsOf(ledger), compactions }
  return { ...listing, ...figures, breaks: await breaksOf(log, listing, template) }
}
