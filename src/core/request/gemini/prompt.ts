import { type CompletionBody, completionBody, type CompletionParams } from '../../endpoint/body.ts'
import type { Conversation } from './conversation.ts'

/** The text around the conversation. */
export interface Template {
  prefix: string
  postfix: string
}

export type Sampling = Pick<CompletionParams, 'model' | 'maxTokens' | 'stops'>

/** A high estimate of a text's tokens, as we have no tokenizer: 3 ASCII characters to a token, and 1 of any other. */
export function tokensAtMost(text: string): number {
  let thirds = text.length
  for (let index = 0; index < text.length; index++) if (text.charCodeAt(index) > 127) thirds += 2
  return thirds / 3
}

/** How many of the oldest rounds have to go for the rest to fit into `room`. */
function excess(sizes: number[], room: number): number {
  let used = 0
  return sizes.findLastIndex((size) => (used += size) > room) + 1
}

/**
 * How many of the oldest rounds to leave out of a prompt of at most `budget` tokens. Dropping a round changes the
 * prompt's start, which loses the provider's cache. So the count stays as it was while the rest fits, and then jumps
 * far enough to free half of the room.
 */
export function roundsToDrop({ rounds, question, latest }: Conversation, template: Template, budget: number): number {
  const dropped = Math.min(latest?.dropped ?? 0, rounds.length)
  const sizes = rounds.slice(dropped).map(tokensAtMost)
  const room = budget - tokensAtMost(template.prefix + question + template.postfix)
  return excess(sizes, room) === 0 ? dropped : dropped + excess(sizes, room / 2)
}

export function geminiBody(
  { rounds, question }: Conversation,
  { prefix, postfix, dropped }: Template & { dropped: number },
  sampling: Sampling,
): CompletionBody {
  const head = prefix === '' || prefix.endsWith('\n') ? prefix : `${prefix}\n`
  const prompt = head + rounds.slice(dropped).join('') + question + postfix
  return completionBody({ ...sampling, prompt, candidates: 0 })
}
