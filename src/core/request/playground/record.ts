import * as v from 'valibot'
import { ReplyFacts } from '../../endpoint/reply-facts.ts'
import { PackedTokens } from '../../tokens/packed.ts'
import { RunSpec } from './run-spec.ts'
import { Index } from './spans.ts'

const SampleFacts = v.object({
  /** `stopped` is our Stop and `cancelled` dsh's own. Only `stop` and `length` mean that the text is complete. */
  end: v.picklist(['streaming', 'stop', 'length', 'stopped', 'failed', 'cancelled', 'interrupted']),
  error: v.exactOptional(v.string()),
  usage: v.exactOptional(
    v.object({ inputTokens: Index, outputTokens: Index, cacheReadTokens: v.exactOptional(Index) }),
  ),
  /** Tokens that came with probabilities. */
  tokenCount: Index,
  meanLogprob: v.exactOptional(v.number()),
  /** From the request, in milliseconds. */
  firstTokenMs: v.exactOptional(Index),
  lastTokenMs: v.exactOptional(Index),
  ...ReplyFacts.entries,
})
export type SampleFacts = v.InferOutput<typeof SampleFacts>

/** What a run leaves in its answer's `replayState.response`. */
const RunRecord = v.object({
  // Format 2 only adds the `ReplyFacts`, which are optional.
  format: v.pipe(
    v.picklist([1, 2]),
    v.transform(() => 2 as const),
  ),
  ticket: RunSpec,
  host: v.string(),
  samples: v.array(v.object({ facts: SampleFacts, tokens: PackedTokens })),
})
export type RunRecord = v.InferOutput<typeof RunRecord>

/** `undefined` for a run that dsh cancelled, that failed, or that another plugin made. */
export function readRunRecord(replayState: { response?: unknown } | undefined): RunRecord | undefined {
  const result = v.safeParse(RunRecord, replayState?.response, { abortEarly: true })
  return result.success ? result.output : undefined
}
