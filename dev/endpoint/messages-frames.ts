// The event stream of the Messages protocol, which dsh 0.2.1 speaks.
import { randomUUID } from 'node:crypto'
import { tokensOf } from './reply-tokens.ts'
import type { Frame, Reply, ToolCall } from './types.ts'
import type { UsageMeter } from './usage.ts'

const STOP_REASONS: Record<string, string> = { stop: 'end_turn', length: 'max_tokens', tool_calls: 'tool_use' }

/** A content block as it streams: what opens it, and then its pieces. */
interface Block {
  start: object
  deltas: { type: string; text?: string }[]
  signature?: string
}

const event = (type: string, fields = {}) => `event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`

function thinkingBlock(reasoning: Reply['reasoning']): Block {
  const deltas = tokensOf(reasoning).map(({ text }) => ({ type: 'thinking_delta', thinking: text }))
  return { start: { type: 'thinking', thinking: '' }, deltas, signature: `signature-${randomUUID()}` }
}

function textBlock(answer: Reply['text']): Block {
  return {
    start: { type: 'text', text: '' },
    deltas: tokensOf(answer).map(({ text }) => ({ type: 'text_delta', text })),
  }
}

function callBlock({ name, arguments: input = {}, id = `call_${randomUUID().slice(0, 8)}` }: ToolCall): Block {
  const json = typeof input === 'string' ? input : JSON.stringify(input)
  const halves = [json.slice(0, json.length >> 1), json.slice(json.length >> 1)]
  const deltas = halves.map((half) => ({ type: 'input_json_delta', partial_json: half }))
  return { start: { type: 'tool_use', id, name, input: {} }, deltas }
}

export function* messagesFrames(
  model: string | undefined,
  reply: Reply,
  measured: ReturnType<UsageMeter['measure']>,
): Generator<Frame> {
  const usage = {
    input_tokens: measured.prompt_cache_miss_tokens,
    cache_read_input_tokens: measured.prompt_cache_hit_tokens,
    output_tokens: 0,
  }
  const message = { id: randomUUID(), type: 'message', role: 'assistant', model, content: [], usage }
  yield { data: event('message_start', { message }) }

  const blocks = [thinkingBlock(reply.reasoning), textBlock(reply.text), ...(reply.toolCalls ?? []).map(callBlock)]
  for (const [index, { start, deltas, signature }] of blocks.filter(({ deltas }) => deltas.length > 0).entries()) {
    yield { data: event('content_block_start', { index, content_block: start }) }
    for (const delta of deltas) yield { data: event('content_block_delta', { index, delta }), text: delta.text ?? '' }
    if (signature)
      yield { data: event('content_block_delta', { index, delta: { type: 'signature_delta', signature } }) }
    yield { data: event('content_block_stop', { index }) }
  }

  const { streamError, finish = reply.toolCalls ? 'tool_calls' : 'stop' } = reply
  if (streamError) {
    const error = typeof streamError === 'string' ? { type: 'api_error', message: streamError } : streamError
    return yield { data: event('error', { error }) }
  }
  const delta = { stop_reason: finish && (STOP_REASONS[finish] ?? finish) }
  yield {
    data: event('message_delta', { delta, usage: { output_tokens: measured.completion_tokens, ...reply.usage } }),
  }
  yield { data: event('message_stop') }
}
