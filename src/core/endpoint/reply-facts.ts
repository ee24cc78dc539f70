import * as v from 'valibot'
import type { CompletionEvent } from './stream.ts'

/**
 * What a reply revealed about the endpoint's behaviour. This is a stored schema: the records of a Playground run and of
 * a Gemini answer hold these members, so a new one must be optional.
 */
export const ReplyFacts = v.object({
  /** The model that answered, as the endpoint names it. */
  servedModel: v.exactOptional(v.string()),
  /** A finish reason that we do not know. Empty if the reply ended without one. */
  unknownReason: v.exactOptional(v.string()),
  /** The endpoint wrote past `max_tokens`, and was cut off. */
  overran: v.exactOptional(v.literal(true)),
})
export type ReplyFacts = v.InferOutput<typeof ReplyFacts>

export function replyFactsOf(event: CompletionEvent): ReplyFacts {
  const served = event.model ? { servedModel: event.model } : {}
  if (event.kind === 'text') return served
  const { unknownReason, overran } = event
  return { ...served, ...(unknownReason !== undefined && { unknownReason }), ...(overran && { overran }) }
}
