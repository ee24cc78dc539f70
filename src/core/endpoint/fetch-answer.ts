import { type AnswerListener, emptyAnswer, type ModelAnswer } from './answer.ts'
import type { CompletionBody } from './body.ts'
import { readChatEvent, readMessagesEvent } from './chat-events.ts'
import { ChatReply } from './chat-reply.ts'
import { Exchange } from './exchange.ts'
import { framesIn } from './frames.ts'
import { messagesHeaders, type Protocol, protocolPath } from './protocols.ts'
import { refusal, streamCompletion } from './stream.ts'
import { completionsUrl, requestHeaders, type Target } from './target.ts'

/** A request as it goes over HTTP. It must not be changed once it has been sent. */
export interface WireRequest {
  layout: Protocol
  body: object
}

export interface CallOptions {
  signal: AbortSignal
  onProgress?: AnswerListener
}

interface Encoded {
  json: BodyInit
  protocolHeaders: Record<string, string>
}

/** A trial sends one request many times, and encoding a long one costs more than sending it. */
const encodings = new WeakMap<WireRequest, Encoded>()

function encode(request: WireRequest): Encoded {
  let encoded = encodings.get(request)
  if (!encoded) {
    const protocolHeaders = request.layout === 'messages' ? messagesHeaders(request.body) : {}
    encodings.set(
      request,
      (encoded = { json: new TextEncoder().encode(JSON.stringify(request.body)), protocolHeaders }),
    )
  }
  return encoded
}

function headersFor(target: Target, request: WireRequest): Record<string, string> {
  if (request.layout !== 'messages') return requestHeaders(target)
  const { authorization, ...headers } = requestHeaders(target)
  return {
    ...headers,
    ...encode(request).protocolHeaders,
    ...(authorization && { 'x-api-key': target.apiKey!.trim() }),
  }
}

async function fetchChat(target: Target, request: WireRequest, options: CallOptions): Promise<ModelAnswer> {
  const exchange = new Exchange(target, options.signal)
  const reply = new ChatReply(target, request.layout === 'messages' ? readMessagesEvent : readChatEvent)
  try {
    const url = completionsUrl(target.baseUrl, protocolPath(request.layout, target.baseUrl))
    const response = await exchange.post(encode(request).json, url, headersFor(target, request))
    if (!response.ok) throw await refusal(target, exchange, response)
    const contentType = response.headers.get('content-type') ?? 'an untyped reply'
    for await (const frames of framesIn(exchange.read(response))) {
      for (const frame of frames) reply.read(frame, contentType)
      options.onProgress?.(reply.answer)
      if (reply.isOver) break
      exchange.setClosing(reply.isFinished)
    }
  } catch (error) {
    // After the finish reason a fault costs only the token counts, and a retry would pay for the answer again.
    if (!reply.isFinished) throw error
  } finally {
    exchange.close()
  }
  return reply.end()
}

async function fetchCompletion(target: Target, body: CompletionBody, options: CallOptions): Promise<ModelAnswer> {
  const answer = emptyAnswer()
  for await (const event of streamCompletion(target, body, options.signal)) {
    if (event.kind === 'text') answer.text += event.text
    else Object.assign(answer, event.usage && { usage: event.usage }, event.reason === 'length' && { isCut: true })
    options.onProgress?.(answer)
  }
  return answer
}

/** Sends one request and gives its whole answer. Anything less throws a `CompletionError`. */
export function fetchAnswer(target: Target, request: WireRequest, options: CallOptions): Promise<ModelAnswer> {
  if (request.layout === 'completion') return fetchCompletion(target, request.body as CompletionBody, options)
  return fetchChat(target, request, options)
}
