// What the dialog's list holds, for a filter and a search.
import type { Hit, ListedAttempt } from '../../../src/features/preview/routes.ts'

export const FILTERS = ['all', 'failures', 'breaks', 'dearest'] as const
export type Filter = (typeof FILTERS)[number] | `tool:${string}`

/** An attempt, or a place in one that the search found. One past the last attempt is the next request. */
export interface Choice {
  position: number
  hit?: Hit
}

/** A turn's heading, or a choice with its place among the choices. */
export type ListEntry = { turn: number; choice?: undefined } | { choice: Choice; number: number }

const DEAREST = 20

/** Cached tokens are left out: they only grow with the session, and cost a fraction of the others. */
export const dearnessOf = ({ tokens }: ListedAttempt): number => (tokens ? tokens.input + tokens.output : 0)

export const hasFailed = ({ outcome, toolFailed }: ListedAttempt): boolean =>
  toolFailed || outcome === 'failed' || outcome === 'interrupted' || outcome === 'notSent'

function passes(attempt: ListedAttempt | undefined, filter: Filter): boolean {
  if (filter === 'all') return true
  if (!attempt) return false
  if (filter === 'failures') return hasFailed(attempt)
  if (filter === 'breaks') return attempt.broke
  if (filter === 'dearest') return dearnessOf(attempt) > 0
  return attempt.tools.includes(filter.slice('tool:'.length))
}

export function choicesOf(attempts: ListedAttempt[], filter: Filter, hits: Hit[] | undefined): Choice[] {
  const all: Choice[] = hits
    ? hits.map((hit) => ({ position: hit.position, hit }))
    : Array.from({ length: attempts.length + 1 }, (_, position) => ({ position }))
  // A tool's result enters the request after the attempt that called it, so a hit there passes by its own tool.
  const isOfTool = ({ hit }: Choice) => filter === `tool:${hit?.head.name}`
  const kept = all.filter((choice) =>
    choice.hit?.list === 'request' && filter.startsWith('tool:')
      ? isOfTool(choice)
      : passes(attempts[choice.position], filter),
  )
  if (filter !== 'dearest') return kept
  return kept.sort((a, b) => dearnessOf(attempts[b.position]) - dearnessOf(attempts[a.position])).slice(0, DEAREST)
}

/** Puts a heading before each run of choices from one turn. */
export function withHeadings(choices: Choice[], attempts: ListedAttempt[]): ListEntry[] {
  const turnOf = (choice: Choice | undefined) => choice && attempts[choice.position]?.turn
  return choices.flatMap((choice, number): ListEntry[] => {
    const turn = turnOf(choice)
    const isNewTurn = turn !== undefined && turn !== turnOf(choices[number - 1])
    return isNewTurn ? [{ turn }, { choice, number }] : [{ choice, number }]
  })
}
