import { isRecord } from '../json.ts'
import type { Attempt, Outcome } from '../log/index.ts'
import { isCompletionRoute } from '../request/completion.ts'

/**
 * How an attempt, a sample or a turn ended. `normal`: the model ended its answer itself. `other`: the log gives a
 * reason that this version does not know. `running` and `cut-off`: the log does not hold the end.
 */
export type Ending =
  | 'normal'
  | 'stopped'
  | 'failed'
  | 'retried'
  | 'token-limit'
  | 'blocked'
  | 'interrupted'
  | 'other'
  | 'running'
  | 'cut-off'

const OF_OUTCOME: Record<Exclude<Outcome, 'completed'>, Ending> = {
  streaming: 'running',
  failed: 'failed',
  cancelled: 'stopped',
  interrupted: 'interrupted',
}

const OF_FINISH = new Map<unknown, Ending>([
  ['stop', 'normal'],
  ['tool-calls', 'normal'],
  ['max-tokens', 'token-limit'],
])

const OF_SAMPLE = new Map<unknown, Ending>([
  ['stop', 'normal'],
  ['length', 'token-limit'],
  ['stopped', 'stopped'],
  ['cancelled', 'stopped'],
  ['failed', 'failed'],
  ['interrupted', 'interrupted'],
])

/** How a turn ended, by the name of the note that the tape holds for its end. */
export const TURN_ENDINGS: ReadonlyMap<string, Ending> = new Map([
  ['aborted', 'stopped'],
  ['error', 'failed'],
  ['max-tokens', 'token-limit'],
  ['blocked', 'blocked'],
  ['interrupted', 'interrupted'],
])

/** A Playground run writes one text block for each sample. Any other attempt counts as one sample. */
export function countSamples(attempt: Attempt): number {
  const { blocks } = attempt
  return blocks.length > 1 && isCompletionRoute(attempt) && blocks.every(({ type }) => type === 'text')
    ? blocks.length
    : 1
}

function endingOfAttempt({ outcome, finish }: Attempt): Ending {
  if (outcome !== 'completed') return OF_OUTCOME[outcome]
  return OF_FINISH.get(finish?.kind ?? 'stop') ?? 'other'
}

/**
 * How a Playground sample really ended, from the run's record. To dsh, a run reports a normal stop whatever happened.
 */
function recordedEnding(attempt: Attempt, sample: number): Ending | undefined {
  const record = attempt.message?.source.replayState?.response
  if (!isCompletionRoute(attempt) || !isRecord(record) || !Array.isArray(record.samples)) return undefined
  return OF_SAMPLE.get(record.samples[sample]?.facts?.end) ?? 'other'
}

/** How each of the attempt's samples ended. */
export function endingsOf(attempt: Attempt): Ending[] {
  const length = countSamples(attempt)
  return Array.from({ length }, (_, sample) => recordedEnding(attempt, sample) ?? endingOfAttempt(attempt))
}
