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
  /** The median over model calls. */
  firstTokenMs: number | null
  streamMs: number | null
  tokensPerSecond: number | null
  deltasPerSecond: number | null
  toolMs: number | null
  /** The model calls with the longest stalls, longest first. */
  stalls: TapeAttempt[]
}

export function countDeltas({ text, reasoning, tools }: DeltaCounts): number {
  return text + reasoning + tools
}

/** Over the calls that have both a count and a duration, so that a failed call without usage skews nothing. */
function perSecond(takes: readonly TapeAttempt[], count: (take: TapeAttempt) => number | null): number | null {
  let [total, ms] = [0, 0]
  for (const take of takes) {
    const value = count(take)
    if (value === null || !take.streamMs) continue
    total += value
    ms += take.streamMs
  }
  return ms > 0 ? (total / ms) * 1000 : null
}

export function ratesOf(takes: readonly TapeAttempt[]): Pick<Totals, 'tokensPerSecond' | 'deltasPerSecond'> {
  return {
    tokensPerSecond: perSecond(takes, (take) => take.outputTokens),
    deltasPerSecond: perSecond(takes, (take) => countDeltas(take.deltas)),
  }
}

/** Each turn counts from its first beat to its last. */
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
  const { takes, cues, info } = tape
  const known = (pick: (take: TapeAttempt) => number | null) => takes.map(pick).filter((value) => value !== null)
  const sum = (values: number[]) => (values.length > 0 ? values.reduce((a, b) => a + b) : null)
  const count = (kind: keyof DeltaCounts) => takes.reduce((total, take) => total + take.deltas[kind], 0)
  const waits = Float64Array.from(known((take) => take.firstTokenMs)).sort()
  return {
    turns: new Set(cues.filter((cue) => cue.turn > 0).map((cue) => cue.turn)).size,
    attempts: takes.length,
    deltas: { text: count('text'), reasoning: count('reasoning'), tools: count('tools') },
    outputTokens: sum(known((take) => take.outputTokens)),
    durationMs: info.clockless ? null : ownDuration(tape),
    firstTokenMs: waits.length > 0 ? (waits[(waits.length - 1) >> 1] + waits[waits.length >> 1]) / 2 : null,
    streamMs: sum(known((take) => take.streamMs)),
    ...ratesOf(takes),
    toolMs: info.clockless ? null : sum(known((take) => take.toolMs)),
    stalls: takes
      .filter((take) => take.stallMs > 0)
      .sort((a, b) => b.stallMs - a.stallMs)
      .slice(0, STALLS_LISTED),
  }
}
