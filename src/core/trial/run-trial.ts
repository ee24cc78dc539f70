import type { ModelAnswer } from '../endpoint/answer.ts'
import type { Sampler, SamplerHalt } from './sampler.ts'
import type { TrialSample } from './tally.ts'

/** One call of a trial: the place of its request, and its place among that request's calls. */
export interface TrialCall {
  variant: number
  call: number
}

export interface TrialListener {
  onProgress?(call: TrialCall, answer: ModelAnswer): void
  /** Also hears, with no sample, of a call that was stopped or never made. */
  onSettled?(call: TrialCall, sample: TrialSample | undefined): void
}

export interface TrialResult {
  /** For each request, its samples in the order in which they ended. */
  samples: TrialSample[][]
  /** Why there are fewer samples than were asked for, if there are. */
  halt?: SamplerHalt
}

/**
 * Samples each request `calls` times. The very first call goes alone, to warm the cache, and then the first call of each
 * other request. The rest take turns, so that a trial which is stopped has about as many samples of each.
 */
export async function runTrial<Request>(
  sampler: Sampler<Request>,
  requests: readonly Request[],
  calls: number,
  { onProgress, onSettled }: TrialListener = {},
): Promise<TrialResult> {
  const samples = requests.map((): TrialSample[] => [])
  async function run(call: TrialCall): Promise<void> {
    const sample = await sampler.sample(requests[call.variant], onProgress && ((answer) => onProgress(call, answer)))
    if (sample) samples[call.variant].push(sample)
    onSettled?.(call, sample)
  }
  const order = Array.from({ length: calls }, (_, call) => requests.map((_, variant) => ({ variant, call }))).flat()
  for (const wave of [order.slice(0, 1), order.slice(1, requests.length), order.slice(requests.length)]) {
    await Promise.all(wave.map(run))
  }
  return { samples, halt: samples.flat().length < order.length ? sampler.halt : undefined }
}
