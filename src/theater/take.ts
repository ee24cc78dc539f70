import { optionalText } from '../log/events.ts'
import type { Attempt } from '../log/index.ts'
import type { Take } from './tape.ts'

type Measured = Pick<Take, 'firstBeat' | 'failedAtBeat' | 'stallMs' | 'stallBeat' | 'toolMs'>

function between(from: number, to: number): number | null {
  return from > 0 && to > 0 ? Math.max(0, to - from) : null
}

/** Joins what the log says of an attempt to what the recorder has measured. */
export function describeAttempt(attempt: Attempt, measured: Measured): Take {
  const deltas = { text: 0, reasoning: 0, tools: 0 }
  for (const { type, deltaCount } of attempt.blocks) {
    deltas[type === 'tool-call' ? 'tools' : type === 'reasoning' ? 'reasoning' : 'text'] += deltaCount
  }
  const outputTokens = attempt.usage?.outputTokens
  return {
    turn: attempt.turn,
    step: attempt.step,
    attempt: attempt.attempt,
    outcome: attempt.outcome,
    model: optionalText(attempt.header?.config.model) ?? '',
    firstBeat: measured.firstBeat,
    failedAtBeat: measured.failedAtBeat,
    deltas,
    outputTokens: typeof outputTokens === 'number' ? outputTokens : null,
    firstTokenMs: between(attempt.time, attempt.firstDeltaTime),
    streamMs: between(attempt.firstDeltaTime, attempt.lastDeltaTime),
    stallMs: measured.stallMs,
    stallBeat: measured.stallBeat,
    toolMs: measured.toolMs,
  }
}
