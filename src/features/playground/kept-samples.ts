// dsh answers a failed attempt with another, but what the failed one wrote was paid for. So it stays a sample of its run.
import type { Attempt, Turn } from '../../core/log/index.ts'
import type { SampleFacts } from '../../core/request/playground/record.ts'
import type { PackedTokens } from '../../core/tokens/packed.ts'

export interface RunSample {
  facts: SampleFacts & {
    /** The number of the attempt that wrote it, if dsh made another after that one. */
    attempt?: number
  }
  text: string
  tokens?: PackedTokens
}

/** From the logged deltas: dsh drops blank blocks from a cancelled message, and has no message for a failure. */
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
  // The run's own end says why no attempt finished the text.
  const { error } = latest[0].facts
  const first = latest.some(isAnswer)
    ? latest
    : earlier.pop()!.map(({ facts, text }) => ({ facts: { ...facts, ...(error && { error }) }, text }))
  return [...first, ...earlier.flat().filter(hasText)]
}
