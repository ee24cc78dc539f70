// The stored schema of a finished Playground run. A change of its shape takes a new format number.
import * as v from 'valibot'
import { ReplyFacts } from '../../endpoint/reply-facts.ts'
import { PackedTokens } from '../../tokens/packed.ts'
import { StoredCount, StoredRunSpec } from './stored.ts'

const SampleFacts = v.object({
  /**
   * How the sample ended. `stopped` is by the Playground's Stop button, and `cancelled` by dsh's own. Only `stop` and
   * `length` mean that the text is complete.
   */
  end: v.picklist(['streaming', 'stop', 'length', 'stopped', 'failed', 'cancelled', 'interrupted']),
  error: v.exactOptional(v.string()),
  usage: v.exactOptional(
    v.object({ inputTokens: StoredCount, outputTokens: StoredCount, cacheReadTokens: v.exactOptional(StoredCount) }),
  ),
  /** How many tokens came with probabilities. */
  tokenCount: StoredCount,
  meanLogprob: v.exactOptional(v.number()),
  /** Milliseconds from sending the request to its first token, and to its last. */
  firstTokenMs: v.exactOptional(StoredCount),
  lastTokenMs: v.exactOptional(StoredCount),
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
  /** The run spec. Users' logs hold it under this name. */
  ticket: StoredRunSpec,
  /** The endpoint's host at the time of the run. */
  host: v.string(),
  samples: v.array(v.object({ facts: SampleFacts, tokens: PackedTokens })),
})
export type RunRecord = v.InferOutput<typeof RunRecord>

/** `undefined` for a run that dsh cancelled, that failed, or that another plugin made. */
export function readRunRecord(replayState: { response?: unknown } | undefined): RunRecord | undefined {
  const result = v.safeParse(RunRecord, replayState?.response, { abortEarly: true })
  return result.success ? result.output : undefined
}
