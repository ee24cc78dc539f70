// What the calls so far say about where a request must be cut for the outcome to go.
//
// A call at cut c keeps the pieces before c. If piece k is the turning point, the outcome comes at a high rate when
// c > k and at a low one otherwise. Neither rate is known, so each likely pair of rates is weighed. The rival
// explanation is that the rate is flat: the same at every cut.
import type { Proportion } from '../statistics.ts'

export interface Belief {
  /** The probability that the cut makes no difference. */
  flat: number
  /** For each piece, the probability that it is the turning point if there is one. */
  chances: Float64Array
}

const RATES = [0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 0.9, 0.98]
/** A smaller difference in rate could not be confirmed within any usual cap. */
const SMALLEST_EFFECT = 0.29

/** A large effect is taken to be likelier than a small one. */
const EFFECTS = RATES.flatMap((high) =>
  RATES.filter((low) => high - low > SMALLEST_EFFECT).map((low) => ({ high, low, weight: (high - low) ** 2 })),
)
const EFFECTS_WEIGHT = EFFECTS.reduce((sum, { weight }) => sum + weight, 0)

export const addCounts = (a: Proportion, b: Proportion): Proportion => ({
  matched: a.matched + b.matched,
  answered: a.answered + b.answered,
})

export const NO_CALLS: Proportion = { matched: 0, answered: 0 }

const logLikelihood = ({ matched, answered }: Proportion, rate: number): number =>
  matched * Math.log(rate) + (answered - matched) * Math.log(1 - rate)

function logOfSum(logs: number[]): number {
  const largest = Math.max(...logs)
  return largest + Math.log(logs.reduce((sum, log) => sum + Math.exp(log - largest), 0))
}

const logFlat = (all: Proportion): number =>
  logOfSum(RATES.map((rate) => logLikelihood(all, rate))) - Math.log(RATES.length)

const logEffect = (present: Proportion, absent: Proportion): number =>
  logOfSum(
    EFFECTS.map(
      ({ high, low, weight }) => Math.log(weight) + logLikelihood(present, high) + logLikelihood(absent, low),
    ),
  ) - Math.log(EFFECTS_WEIGHT)

/** The probability that two counts come from one rate, and not from a high and a low one. */
export function chanceOfNoEffect(present: Proportion, absent: Proportion): number {
  return 1 / (1 + Math.exp(logEffect(present, absent) - logFlat(addCounts(present, absent))))
}

/** `counts` has the results at each cut. Pieces between the same two cuts explain them equally well. */
export function beliefFrom({ flat, chances: prior }: Belief, counts: Map<number, Proportion>): Belief {
  const all = [...counts.values()].reduce(addCounts, NO_CALLS)
  const cuts = [...new Set([0, ...counts.keys(), prior.length])].sort((a, b) => a - b)
  let absent = NO_CALLS
  const logs = cuts.slice(0, -1).map((cut) => {
    absent = addCounts(absent, counts.get(cut) ?? NO_CALLS)
    return logEffect({ matched: all.matched - absent.matched, answered: all.answered - absent.answered }, absent)
  })

  const largest = Math.max(...logs)
  const chances = new Float64Array(prior.length)
  let total = 0
  for (const [at, log] of logs.entries()) {
    const likelihood = Math.exp(log - largest)
    for (let piece = cuts[at]; piece < cuts[at + 1]; piece++) total += chances[piece] = prior[piece] * likelihood
  }
  for (let piece = 0; piece < chances.length; piece++) chances[piece] /= total
  const odds = ((1 - flat) / flat) * total * Math.exp(largest - logFlat(all))
  return { flat: 1 / (1 + odds), chances }
}

/** The cut that keeps about `share` of the probability. Of cuts that keep the same, the last has the longest prefix. */
export function cutKeeping(chances: Float64Array, share: number): number {
  let kept = 0
  for (let cut = 0; cut < chances.length; cut++) {
    if (kept + chances[cut] / 2 > share) return cut
    kept += chances[cut]
  }
  return chances.length
}

export const likeliest = (chances: Float64Array): number =>
  chances.reduce((best, chance, piece) => (chance > chances[best] ? piece : best), 0)
