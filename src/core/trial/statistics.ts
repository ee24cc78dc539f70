// What a few samples can and cannot tell.
import { gammaln } from 'simple-statistics'

/** `matched` of `answered` calls met the outcome. Failed calls are in neither number. */
export interface Proportion {
  matched: number
  answered: number
}

/** A difference is called real when chance alone would give one as large less often than this. */
export const SIGNIFICANCE = 0.05
/** The normal quantile of a 95% interval. */
const Z = 1.959964

/** Wilson's 95% interval of the true rate. Unlike the plain one, it has a width at 0 of 5 and at 5 of 5. */
export function rateInterval({ matched, answered }: Proportion): [low: number, high: number] {
  if (answered === 0) return [0, 1]
  const centre = matched + Z ** 2 / 2
  const spread = Z * Math.sqrt((matched * (answered - matched)) / answered + Z ** 2 / 4)
  const scale = answered + Z ** 2
  return [matched === 0 ? 0 : (centre - spread) / scale, matched === answered ? 1 : (centre + spread) / scale]
}

const logChoose = (n: number, k: number): number => gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)

/** The p-value of Fisher's exact test, two-sided: how often equal rates would give counts as far apart as these. */
export function fisherExact(a: Proportion, b: Proportion): number {
  const matched = a.matched + b.matched
  const chanceOf = (inA: number) =>
    Math.exp(
      logChoose(a.answered, inA) + logChoose(b.answered, matched - inA) - logChoose(a.answered + b.answered, matched),
    )
  // Tables that are equally likely differ by rounding.
  const limit = chanceOf(a.matched) * (1 + 1e-7)
  let sum = 0
  for (let inA = Math.max(0, matched - b.answered); inA <= Math.min(matched, a.answered); inA++) {
    if (chanceOf(inA) <= limit) sum += chanceOf(inA)
  }
  return Math.min(1, sum)
}

export interface RateDifference {
  pValue: number
  isReal: boolean
}

/** `comparisons` is how many variants are held against the one original. The bar rises with them (Bonferroni). */
export function compareRates(original: Proportion, variant: Proportion, comparisons = 1): RateDifference {
  const pValue = fisherExact(original, variant)
  return { pValue, isReal: pValue * comparisons < SIGNIFICANCE }
}
