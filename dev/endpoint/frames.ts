import { randomUUID } from 'node:crypto'
import { logprobsOf } from './logprobs.ts'
import { messagesFrames } from './messages-frames.ts'
import { textOf, tokensOf } from './reply-tokens.ts'
import type { Frame, Recorded, Reply, Token, ToolCall } from './types.ts'
import type { UsageMeter } from './usage.ts'

/** A chunk's only choice, and the answer text in it. */
type Delta = { choice: object; text: string }

const event = (payload: object) => `data: ${JSON.stringify(payload)}\n\n`

function* completionDeltas(tokens: Token[], reply: Reply, candidates?: number | null): Generator<Delta> {
  const size = reply.tokensPerChunk ?? 1
  let offset = 0
  for (let at = 0; at < tokens.length; at += size) {
    const group = tokens.slice(at, at + size)
    const text = textOf(group)
    const logprobs = candidates == null ? null : logprobsOf(group, candidates, reply.logprobs, offset)
    yield { choice: { text, logprobs }, text }
    offset += [...text].length
  }
}

/** Names every call first, then sends the arguments in halves, call after call. */
function toolCallParts(calls: ToolCall[]): object[] {
  const parts = calls.map(({ name, arguments: input = {}, id = `call_${randomUUID().slice(0, 8)}` }, index) => {
    const json = typeof input === 'string' ? input : JSON.stringify(input)
    const middle = json.length >> 1
    return [
      { index, id, type: 'function', function: { name, arguments: '' } },
      { index, function: { arguments: json.slice(0, middle) } },
      { index, function: { arguments: json.slice(middle) } },
    ]
  })
  return [0, 1, 2].flatMap((round) => parts.map((call) => call[round]))
}

function* chatDeltas(tokens: Token[], reply: Reply): Generator<Delta> {
  for (const { text } of tokensOf(reply.reasoning)) yield { choice: { delta: { reasoning_content: text } }, text: '' }
  for (const { text } of tokens) yield { choice: { delta: { content: text } }, text }
  for (const part of toolCallParts(reply.toolCalls ?? [])) yield { choice: { delta: { tool_calls: [part] } }, text: '' }
}

/** The event stream that says `reply`, in the layout of the route that was asked. */
export function* framesOf({ kind, path, body = {} }: Recorded, reply: Reply, meter: UsageMeter): Generator<Frame> {
  if (reply.raw) {
    for (const item of reply.raw) yield { data: typeof item === 'string' ? item : event(item), text: '' }
    return
  }
  const isChat = kind !== 'completion'
  const head = {
    id: randomUUID(),
    object: isChat ? 'chat.completion.chunk' : 'text_completion',
    created: Math.floor(Date.now() / 1000),
    model: body.model,
  }
  const chunk = (choice: object, rest?: object) =>
    event({ ...head, choices: [{ index: 0, finish_reason: null, ...choice }], ...rest })
  const empty = isChat ? { delta: { role: 'assistant', content: '' } } : { text: '', logprobs: null }
  const tokens = tokensOf(reply.text)
  // Without its closing brackets, a conversation's JSON is a prefix of the next request's, as the cache needs.
  const prompt = isChat ? JSON.stringify([body.system, body.tools, body.messages]).slice(0, -2) : (body.prompt ?? '')
  const outputTokens = tokens.length + tokensOf(reply.reasoning).length + 3 * (reply.toolCalls?.length ?? 0)
  const measured = meter.measure(prompt, textOf(tokens), outputTokens)
  if (path.endsWith('/messages')) return yield* messagesFrames(body.model, reply, measured)

  yield { data: chunk(empty) }
  for (const { choice, text } of isChat ? chatDeltas(tokens, reply) : completionDeltas(tokens, reply, body.logprobs)) {
    yield { data: chunk(choice), text }
  }

  const { streamError, finish = reply.toolCalls ? 'tool_calls' : 'stop' } = reply
  if (streamError) {
    yield { data: event({ error: typeof streamError === 'string' ? { message: streamError } : streamError }) }
  } else {
    const usage = reply.usage === null ? null : { ...measured, ...reply.usage }
    yield { data: chunk({ ...empty, finish_reason: finish }, reply.usageApart ? {} : { usage }) }
    if (reply.usageApart) yield { data: event({ ...head, choices: [], usage }) }
  }
  yield { data: 'data: [DONE]\n\n' }
}
