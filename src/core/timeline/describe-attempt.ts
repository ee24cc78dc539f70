import { optionalText } from '../log/events.ts'
import type { Attempt, Marker, SessionLog } from '../log/index.ts'
import { attemptsOf } from '../request/attempts.ts'
import { endingsOf } from './endings.ts'
import { countWhile, type TapeAttempt } from './tape.ts'

type Measured = Pick<TapeAttempt, 'firstBeat' | 'failedAtBeat' | 'stallMs' | 'stallBeat' | 'toolMs'>

function between(from: number, to: number): number | null {
  return from > 0 && to > 0 ? Math.max(0, to - from) : null
}

/** Joins what the log says of an attempt to what the recorder has measured. */
export function describeAttempt(attempt: Attempt, measured: Measured): TapeAttempt {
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
    endings: endingsOf(attempt),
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

/** The attempt with which a step ended, if it was given up before its first chunk and so has no entry in the log. */
export function unansweredAttempt(log: SessionLog, stepEnd: Marker): Attempt | undefined {
  const attempts = attemptsOf(log)
  const last = attempts[countWhile(attempts.length, (at) => attempts[at].seq <= stepEnd.seq) - 1]
  return last?.seq === stepEnd.seq ? last : undefined
}
