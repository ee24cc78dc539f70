import * as v from 'valibot'
import { ReplyFacts } from '../../endpoint/reply-facts.ts'

const count = v.pipe(v.number(), v.integer(), v.minValue(0))

const Format1 = v.object({
  format: v.literal(1),
  /** Only in the first answer under this prefix: later ones inherit it. */
  prefix: v.optional(v.string()),
  postfix: v.string(),
  /** How many of the oldest rounds the prompt left out. */
  dropped: count,
  /** How many human messages it answers. Steering can put several into one step. */
  questions: count,
  /** As the endpoint wrote it. The visible answer may have an echo added and the think tags removed. */
  completion: v.string(),
})

const GeminiRecord = v.object({
  ...Format1.entries,
  format: v.literal(2),
  ...ReplyFacts.entries,
  /** How many prompts with more rounds the endpoint refused as too long, before it took this one. */
  overflows: v.optional(count),
})

/** An answer's `replayState.response`: with the messages before it, all that its prompt was made of. */
export type GeminiRecord = v.InferOutput<typeof GeminiRecord>

/** Undefined for an answer that was cancelled, for which dsh stores no state, or that another plugin wrote. */
export function readGeminiRecord(replayState: { response?: unknown } | undefined): GeminiRecord | undefined {
  const stored = replayState?.response
  if (v.is(GeminiRecord, stored)) return stored
  // Format 2 only adds optional members.
  return v.is(Format1, stored) ? { ...stored, format: 2 } : undefined
}
