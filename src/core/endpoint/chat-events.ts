// The events of the chat and Messages protocols. Each reader adds one event to an answer.
import { asArray, asRecord, asString } from '../json.ts'
import type { AnswerBuilder } from './answer.ts'
import { asCount, readUsage } from './chunk.ts'

type Json = Record<string, unknown>

/** Returns the finish reason that the event gives, '' if it gives none, or undefined if it is of another protocol. */
export type EventReader = (event: Json, builder: AnswerBuilder) => string | undefined

/** Some servers send a call's arguments as the object itself. */
const argumentsText = (value: unknown): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : asString(value)

function addToolCalls(deltas: unknown[], builder: AnswerBuilder): void {
  const { toolCalls } = builder.answer
  for (const delta of deltas.map(asRecord)) {
    const { name, arguments: piece } = asRecord(delta.function)
    // Without an index, a name starts a new call and a piece with no name continues the last one.
    const call = builder.call(delta.index ?? (name ? toolCalls.length : Math.max(0, toolCalls.length - 1)))
    call.name ||= asString(name)
    call.arguments += argumentsText(piece)
  }
}

export const readChatEvent: EventReader = (event, builder) => {
  const { answer } = builder
  const usage = readUsage(asRecord(event.usage))
  if (usage) answer.usage = usage
  if (!Array.isArray(event.choices)) return usage && ''
  const choice = asRecord(event.choices[0])
  // A server that ignores `stream` sends the whole message at once.
  const delta = asRecord(choice.delta ?? choice.message)
  answer.reasoning += asString(delta.reasoning_content) || asString(delta.reasoning)
  answer.text += asString(delta.content)
  addToolCalls(asArray(delta.tool_calls), builder)
  return asString(choice.finish_reason)
}

/** A later count replaces an earlier one, and a count that an event leaves out stays. */
function addMessagesUsage(usage: Json, { answer }: AnswerBuilder): void {
  const counts = Object.entries({
    inputTokens: asCount(usage.input_tokens),
    outputTokens: asCount(usage.output_tokens),
    cacheReadTokens: asCount(usage.cache_read_input_tokens),
    cacheWriteTokens: asCount(usage.cache_creation_input_tokens),
  }).filter(([, count]) => count !== undefined)
  if (counts.length > 0)
    answer.usage = { inputTokens: 0, outputTokens: 0, ...answer.usage, ...Object.fromEntries(counts) }
}

export const readMessagesEvent: EventReader = (event, builder) => {
  if (typeof event.type !== 'string') return undefined
  const piece = asRecord(event.content_block ?? event.delta)
  builder.answer.reasoning += asString(piece.thinking)
  builder.answer.text += asString(piece.text)
  if (piece.type === 'input_json_delta') builder.call(event.index).arguments += asString(piece.partial_json)
  if (piece.type === 'tool_use') {
    const hasInput = Object.keys(asRecord(piece.input)).length > 0
    Object.assign(builder.call(event.index), {
      name: asString(piece.name),
      arguments: hasInput ? argumentsText(piece.input) : '',
    })
  }
  addMessagesUsage(asRecord(event.usage ?? asRecord(event.message).usage), builder)
  return asString(piece.stop_reason)
}
