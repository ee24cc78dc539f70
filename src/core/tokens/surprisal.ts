import type { ReportedToken } from './reported.ts'

// A logprob is kept as its surprisal in thousandths of a nat, which fits 16 bits down to a probability of e^-65.
const STEPS_PER_NAT = 1000
/** The surprisal of a token that has no probability. It sorts last. */
export const UNKNOWN = 0xffff
/** The most candidates that are kept for one position. No endpoint is asked for as many. */
export const MAX_CANDIDATES = 64
/** At and below this, a logprob is a stand-in for "none": -9999, the lowest float, or minus infinity. */
const STAND_IN = -9999

export interface Ranking {
  /** Likeliest first. */
  candidates: { token: string; surprisal: number }[]
  /** Where the sampled token is among them. */
  sampled: number
}

function surprisalOf(logprob: number): number {
  if (!(logprob > STAND_IN && logprob < 1 / STEPS_PER_NAT)) return UNKNOWN
  if (logprob >= 0) return 0
  // Rounding must not turn near certainty into certainty.
  return Math.min(UNKNOWN - 1, Math.max(1, Math.round(-logprob * STEPS_PER_NAT)))
}

export const logprobOf = (surprisal: number): number => (surprisal === UNKNOWN ? NaN : 0 - surprisal / STEPS_PER_NAT)

/**
 * Orders a position's candidates, the sampled token once among them.
 *
 * At temperature 0 DeepSeek reports 0 for the sampled token and a stand-in for all others, whatever the model thought.
 * So a 0 counts only beside an alternative with a real probability or, without alternatives, if `trustsZero`.
 */
export function rank({ token, logprob, top }: ReportedToken, trustsZero: boolean): Ranking {
  // Two tokens can share a spelling, and then the logprob tells them apart.
  const listed =
    top.find((other) => other.token === token && other.logprob === logprob) ??
    top.find((other) => other.token === token)
  const alternatives = top
    .filter((other) => other !== listed)
    .map((other) => ({ token: other.token, surprisal: surprisalOf(other.logprob) }))
    .sort((a, b) => a.surprisal - b.surprisal)
    .slice(0, MAX_CANDIDATES - 1)

  const stated = surprisalOf(Number.isNaN(logprob) && listed ? listed.logprob : logprob)
  const isFlattened = stated === 0 && (alternatives.length > 0 ? alternatives[0].surprisal === UNKNOWN : !trustsZero)
  const surprisal = isFlattened ? UNKNOWN : stated
  const sampled = alternatives.findLastIndex((other) => other.surprisal < surprisal) + 1
  return { candidates: alternatives.toSpliced(sampled, 0, { token, surprisal }), sampled }
}
