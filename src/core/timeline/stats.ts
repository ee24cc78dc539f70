import type { DeltaCounts, Tape, TapeAttempt } from './tape.ts'

const STALLS_LISTED = 3

/** Durations are milliseconds; null where the log gives no way to tell. */
export interface Totals {
  turns: number
  attempts: number
  deltas: DeltaCounts
  outputTokens: number | null
  /** The time in the session's own turns. Waits between turns, and what a fork copied, are left out. */
  durationMs: number | null
  /** The median over the attempts. */
  firstTokenMs: number | null
  streamMs: number | null
  tokensPerSecond: number | null
  deltasPerSecond: number | null
  toolMs: number | null
  /** The attempts with the longest stalls, longest first. */
  stalls: TapeAttempt[]
}

export function countDeltas({ text, reasoning, tools }: DeltaCounts): number {
  return text + reasoning + tools
}

/**
 * A rate over the attempts that have both a count and a duration, so that a failed one without usage does not skew it.
 */
function perSecond(attempts: readonly TapeAttempt[], count: (attempt: TapeAttempt) => number | null): number | null {
  let [total, ms] = [0, 0]
  for (const attempt of attempts) {
    const value = count(attempt)
    if (value === null || !attempt.streamMs) continue
    total += value
    ms += attempt.streamMs
  }
  return ms > 0 ? (total / ms) * 1000 : null
}

export function ratesOf(attempts: readonly TapeAttempt[]): Pick<Totals, 'tokensPerSecond' | 'deltasPerSecond'> {
  return {
    tokensPerSecond: perSecond(attempts, (attempt) => attempt.outputTokens),
    deltasPerSecond: perSecond(attempts, (attempt) => countDeltas(attempt.deltas)),
  }
}

/** The time spent in the session's own turns, each from its first beat to its last. */
function ownDuration({ cues, beats: { times } }: Tape): number | null {
  let total: number | null = null
  let [turn, countedUntil] = [NaN, 0]
  for (const cue of cues) {
    if (!cue.inOwnTurn) continue
    if (cue.turn !== turn) [turn, countedUntil] = [cue.turn, times[cue.firstBeat]]
    total = (total ?? 0) + Math.max(0, times[cue.lastBeat] - countedUntil)
    countedUntil = Math.max(countedUntil, times[cue.lastBeat])
  }
  return total
}

export function totalsOf(tape: Tape): Totals {
  const { takes: attempts, cues, info } = tape
  const known = (pick: (attempt: TapeAttempt) => number | null) => attempts.map(pick).filter((value) => value !== null)
  const sum = (values: number[]) => (values.length > 0 ? values.reduce((a, b) => a + b) : null)
  const count = (kind: keyof DeltaCounts) => attempts.reduce((total, attempt) => total + attempt.deltas[kind], 0)
  const waits = Float64Array.from(known((attempt) => attempt.firstTokenMs)).sort()
  return {
    turns: new Set(cues.filter((cue) => cue.turn > 0).map((cue) => cue.turn)).size,
    attempts: attempts.length,
    deltas: { text: count('text'), reasoning: count('reasoning'), tools: count('tools') },
    outputTokens: sum(known((attempt) => attempt.outputTokens)),
    durationMs: info.clockless ? null : ownDuration(tape),
    firstTokenMs: waits.length > 0 ? (waits[(waits.length - 1) >> 1] + waits[waits.length >> 1]) / 2 : null,
    streamMs: sum(known((attempt) => attempt.streamMs)),
    ...ratesOf(attempts),
    toolMs: info.clockless ? null : sum(known((attempt) => attempt.toolMs)),
    stalls: attempts
      .filter((attempt) => attempt.stallMs > 0)
      .sort((a, b) => b.stallMs - a.stallMs)
      .slice(0, STALLS_LISTED),
  }
}
