// A run spec as releases have written it, in a run's record and in `tickets/`. These schemas share nothing with the live
// ones and hold no range, so a new setting or a tighter range cannot make a stored run unreadable. A member that is added
// here must be optional. A member that these schemas do not know is ignored.
import * as v from 'valibot'
import type { RunSpec } from './run-spec.ts'
import type { Settings } from './settings.ts'

export const StoredCount = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

export const StoredNodeId = v.object({ run: StoredCount, sample: StoredCount })

export const StoredSpans = v.array(
  v.strictTuple([StoredCount, StoredCount, StoredCount, StoredCount, StoredCount, v.picklist([0, 1])]),
)

const WrittenSettings = v.object({
  endpoint: v.string(),
  model: v.string(),
  maxTokens: v.number(),
  temperature: v.number(),
  topP: v.number(),
  stops: v.array(v.string()),
  candidates: v.number(),
  samples: v.pipe(StoredCount, v.minValue(1)),
})

/**
 * The values stay as they were sampled, also outside today's ranges. When `Settings` gains a member this stops compiling:
 * give the member here the value that runs had before it existed.
 */
const liveSettings = (written: v.InferOutput<typeof WrittenSettings>): Settings => written

export const StoredSettings = v.pipe(WrittenSettings, v.transform(liveSettings))

export const StoredRunSpec = v.pipe(
  v.object({ settings: StoredSettings, suffix: v.string(), parent: v.exactOptional(StoredNodeId), spans: StoredSpans }),
  v.transform((written): RunSpec => written),
)
