// dsh retries a failed attempt, but the user has paid for what that attempt wrote. So its text stays a sample of the
// run.
import type { Attempt, Turn } from '../../core/log/index.ts'
import type { SampleFacts } from '../../core/request/playground/record.ts'
import type { PackedTokens } from '../../core/tokens/packed.ts'

export interface RunSample {
  facts: SampleFacts & {
    /** The number of the attempt that wrote the sample, if dsh made another attempt after it. */
    attempt?: number
  }
  text: string
  tokens?: PackedTokens
}

/**
 * An attempt's samples, read from its logged deltas. Its message will not do: dsh drops blank blocks from a cancelled
 * one, and logs none for a failure.
 */
export function loggedSamples(attempt: Attempt | undefined, asked: number, facts: RunSample['facts']): RunSample[] {
  const blocks = attempt?.blocks ?? []
  return Array.from({ length: Math.max(asked, blocks.length) }, (_, sample) => ({
    facts,
    text: blocks.find(({ index }) => index === sample)?.text ?? '',
  }))
}

function failedSamples(attempt: Attempt, asked: number): RunSample[] {
  const error = attempt.finish?.failure?.message
  return loggedSamples(attempt, asked, {
    end: 'failed',
    tokenCount: 0,
    attempt: attempt.attempt,
    ...(error && { error }),
  })
}

/** The attempts that failed before the turn's last one. */
export function earlierAttempts({ attempts }: Turn): Attempt[] {
  return attempts.slice(0, -1).filter(({ outcome, step }) => outcome === 'failed' && step === attempts.at(-1)!.step)
}

const hasText = ({ text }: RunSample): boolean => text !== ''
const isAnswer = (sample: RunSample): boolean => hasText(sample) || ['stop', 'length'].includes(sample.facts.end)

/**
 * All the samples of a run. First come those of the latest attempt that wrote anything, so a text stays in the document
 * until there is a newer one. The texts of the attempts before it follow in order, so each keeps its number.
 */
export function withEarlierSamples<Latest extends RunSample>(
  latest: Latest[],
  failed: Attempt[],
): (Latest | RunSample)[] {
  const earlier = failed.map((attempt) => failedSamples(attempt, latest.length)).filter((all) => all.some(hasText))
  if (earlier.length === 0) return latest
  // If an earlier attempt's text comes first, it gets the last attempt's error, which says why the run did not finish.
  const { error } = latest[0].facts
  const first = latest.some(isAnswer)
    ? latest
    : earlier.pop()!.map(({ facts, text }) => ({ facts: { ...facts, ...(error && { error }) }, text }))
  return [...first, ...earlier.flat().filter(hasText)]
}
