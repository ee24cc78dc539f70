import type { Failure } from '../../harness/llm.ts'
import { createParser } from 'eventsource-parser'
import type { CompletionBody } from '../body.ts'
import type { ReportedToken } from '../tokens/reported.ts'
import { type Chunk, readChunk, readError, type Usage } from './chunk.ts'
import { endedEarly, httpFailure, incompleteFinish, malformed, reportedFailure, suffixIgnored } from './diagnose.ts'
import { Exchange } from './exchange.ts'
import { CompletionError } from './failure.ts'
import { parseJson } from './json.ts'
import { LogprobReader } from './logprobs.ts'
import { quote, type Target } from './target.ts'

export type CompletionEvent =
  /** `text` may be empty while `tokens` is not, and the reverse: `TokenTable` lines them up. */
  | { kind: 'text'; text: string; tokens: ReportedToken[] }
  | { kind: 'end'; reason: 'stop' | 'length'; usage?: Usage; model?: string }

/** In characters. An event has room for a whole run of 4,096 tokens with 20 alternatives each. */
const MAX_EVENT = 16 * 1024 * 1024
const MAX_ERROR_BODY = 64 * 1024

/** Why a response is no event stream. A body that breaks off still leaves the status to go by. */
async function refusal(target: Target, exchange: Exchange, response: Response): Promise<Failure> {
  let body = ''
  try {
    for await (const piece of exchange.read(response)) {
      body += piece
      if (body.length > MAX_ERROR_BODY) break
    }
  } catch {
    exchange.throwIfAborted()
  }
  const error = readError(parseJson(body))
  if (!response.ok) return httpFailure(target, response, error?.said ?? (/^\s*</.test(body) ? '' : body))
  if (error) return reportedFailure(target, error)
  const type = quote(response.headers.get('content-type') ?? 'an untyped reply', target)
  return malformed(target, `${type} instead of an event stream`)
}

function chunkIn(target: Target, data: string, logprobs: LogprobReader): Chunk {
  const payload = parseJson(data)
  const error = readError(payload)
  if (error) throw new CompletionError(reportedFailure(target, error))
  const chunk = readChunk(payload, logprobs)
  if (!chunk) throw new CompletionError(malformed(target, 'an event that is no completion chunk'))
  return chunk
}

/**
 * Streams one completion. The last event is `end`, and it comes only if the endpoint said that the text is complete;
 * anything else throws a `CompletionError` (code `ABORTED` for `signal`), after the text read so far.
 * The socket is closed however the loop over it ends.
 */
export async function* streamCompletion(
  target: Target,
  body: CompletionBody,
  signal: AbortSignal,
): AsyncGenerator<CompletionEvent> {
  const exchange = new Exchange(target, signal)
  const logprobs = new LogprobReader()
  const events: string[] = []
  let overflowed = false
  const parser = createParser({
    maxBufferSize: MAX_EVENT,
    onEvent: ({ data }) => data && events.push(data),
    onError: ({ type }) => (overflowed ||= type === 'max-buffer-size-exceeded'),
  })
  let reason = ''
  let model = ''
  let usage: Usage | undefined

  try {
    const response = await exchange.post(body)
    if (!response.ok || !/^text\/event-stream/i.test(response.headers.get('content-type') ?? '')) {
      throw new CompletionError(await refusal(target, exchange, response))
    }
    if (body.suffix && response.headers.get('server') === 'llama.cpp') throw new CompletionError(suffixIgnored(target))
    reading: for await (const piece of exchange.read(response)) {
      parser.feed(piece)
      for (const data of events.splice(0)) {
        exchange.throwIfAborted()
        if (data === '[DONE]') break reading
        const chunk = chunkIn(target, data, logprobs)
        reason ||= chunk.finishReason
        model ||= chunk.model
        usage = chunk.usage ?? usage
        if (chunk.text || chunk.tokens.length > 0) yield { kind: 'text', text: chunk.text, tokens: chunk.tokens }
      }
      if (overflowed) throw new CompletionError(malformed(target, 'an event of more than 16 MiB'))
    }
  } catch (error) {
    // After the finish reason the text is whole, and a retry would only pay for it again.
    const isLateFault = reason && error instanceof CompletionError && ['TRANSPORT', 'TIMEOUT'].includes(error.code)
    if (!isLateFault) throw error
  } finally {
    exchange.close()
  }

  if (!reason) throw new CompletionError(endedEarly(target))
  if (reason !== 'stop' && reason !== 'length') throw new CompletionError(incompleteFinish(target, reason))
  yield { kind: 'end', reason, ...(usage && { usage }), ...(model && { model: quote(model, target) }) }
}
