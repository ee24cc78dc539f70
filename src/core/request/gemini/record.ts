// The stored schema of a Gemini Mode answer. A change of its shape takes a new format number.
import * as v from 'valibot'
import { ReplyFacts } from '../../endpoint/reply-facts.ts'

const Count = v.pipe(v.number(), v.integer(), v.minValue(0))

const GeminiRecord = v.object({
  // Format 2 only adds `overflows` and the `ReplyFacts`, which are optional.
  format: v.pipe(
    v.picklist([1, 2]),
    v.transform(() => 2 as const),
  ),
  /** The example dialogue that opened the prompt. Only the first answer under a prefix stores it: later ones inherit it. */
  prefix: v.optional(v.string()),
  postfix: v.string(),
  /** How many of the oldest rounds the prompt left out. */
  dropped: Count,
  /** How many human messages the answer replies to. Steering can put several into one step. */
  questions: Count,
  /** The text as the endpoint wrote it. The visible answer may have an echo added and the think tags removed. */
  completion: v.string(),
  ...ReplyFacts.entries,
  /** How many prompts with more rounds the endpoint refused as too long, before it accepted this one. */
  overflows: v.optional(Count),
})

/** An answer's `replayState.response`. It and the messages before the answer are enough to rebuild the prompt. */
export type GeminiRecord = v.InferOutput<typeof GeminiRecord>

/** Undefined for an answer that was cancelled, for which dsh stores no state, or that another plugin wrote. */
export function readGeminiRecord(replayState: { response?: unknown } | undefined): GeminiRecord | undefined {
  const result = v.safeParse(GeminiRecord, replayState?.response, { abortEarly: true })
  return result.success ? result.output : undefined
}
