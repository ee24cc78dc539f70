// A binary search that allows for noise. It cuts the end off the request, so that each call is nearly all cached prefix.
import type { Proportion } from '../statistics.ts'
import { addCounts, beliefFrom, cutKeeping, likeliest, NO_CALLS } from './belief.ts'
import { dropAt } from './drop.ts'
import { CALLS_AT_A_TIME, eachCall, type Lab } from './lab.ts'

export interface Narrowing {
  /** For each piece, how suspect it is at the start. Any scale serves, and 0 rules a piece out. */
  suspicion: Float64Array
  /** In every call, and in none. */
  kept: number[]
  dropped: number[]
  /** Earlier results with no cut. */
  uncut: Proportion
  /** How likely it is at the start that no cut matters, and how sure the search must be before it says so. */
  doubt: number
  certainty: number
}

export type Narrowed =
  | { piece: number; chances: Float64Array }
  /** No cut matters. `bare` counts the calls that were cut at the very start. */
  | { piece?: undefined; uncut: Proportion; bare: Proportion }

/** A piece that is this likely is worth the calls that would confirm it. */
const LIKELY = 0.9
/** While it is likelier than this that no cut matters, there is no point in looking for which one. */
const DOUBTFUL = 0.3
const FAR_AHEAD = 0.6

/** Only the two ends can tell cheaply whether any cut matters. The end whose result could still surprise is asked. */
function endCuts(size: number, uncut: Proportion, bare: Proportion): number[] {
  const both = addCounts(uncut, bare)
  const rate = (both.matched + 1) / (both.answered + 2)
  const uncutCalls = Math.round((both.answered + CALLS_AT_A_TIME) * (1 - rate)) - uncut.answered
  return eachCall((call) => (call < uncutCalls ? size : 0))
}

/** One call at a time would halve the probability. Several at a time share it out evenly. */
const tellingCuts = (chances: Float64Array): number[] =>
  eachCall((call) => cutKeeping(chances, (call + 1) / (CALLS_AT_A_TIME + 1)))

/** With one piece far ahead, the calls that tell most end just before it and just after it. */
const cutsAround = (piece: number): number[] => eachCall((call) => piece + (call % 2))

/** Finds the piece at which a growing prefix of the request starts to bring the outcome. */
export async function narrow(lab: Lab, narrowing: Narrowing): Promise<Narrowed> {
  const { suspicion, kept, dropped, uncut, doubt, certainty } = narrowing
  const size = suspicion.length
  const total = suspicion.reduce((sum, weight) => sum + weight, 0)
  if (total === 0) return { uncut, bare: NO_CALLS }
  const prior = { flat: doubt, chances: suspicion.map((weight) => weight / total) }
  const counts = new Map([[size, uncut]])
  for (;;) {
    const { flat, chances } = beliefFrom(prior, counts)
    const ends = { uncut: counts.get(size)!, bare: counts.get(0) ?? NO_CALLS }
    const piece = likeliest(chances)
    lab.report({ phase: 'narrowing', chances })
    if (flat >= certainty) return ends
    if (chances[piece] * (1 - flat) >= LIKELY) return { piece, chances }

    const inside = chances[piece] > FAR_AHEAD ? cutsAround(piece) : tellingCuts(chances)
    const cuts = flat > DOUBTFUL ? endCuts(size, ends.uncut, ends.bare) : inside
    const results = await lab.run(cuts.map((cut) => dropAt(cut, kept, dropped)))
    for (const [call, cut] of cuts.entries()) counts.set(cut, addCounts(counts.get(cut) ?? NO_CALLS, results[call]))
  }
}
