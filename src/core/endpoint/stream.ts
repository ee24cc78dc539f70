import type { CompletionBody } from './body.ts'
import { readComplaint } from './complaint.ts'
import { httpFailure, suffixIgnored } from './diagnose.ts'
import { Exchange } from './exchange.ts'
import { CompletionError } from './failure.ts'
import { framesIn } from './frames.ts'
import { type CompletionEvent, Reply } from './reply.ts'
import type { Target } from './target.ts'

export type { CompletionEvent }

const MAX_ERROR_BODY = 64 * 1024

/** The error for a reply whose status is not 2xx. If its body cannot be read, the status alone is used. */
export async function refusal(target: Target, exchange: Exchange, response: Response): Promise<CompletionError> {
  let body = ''
  exchange.setClosing(true)
  try {
    for await (const piece of exchange.read(response)) {
      body += piece
      if (body.length > MAX_ERROR_BODY) break
    }
  } catch {
    exchange.throwIfAborted()
  }
  return new CompletionError(httpFailure(target, response, readComplaint(body)))
}

/**
 * Streams one completion. The last event is `end`, and it comes only if the text is complete; anything else throws a
 * `CompletionError` (code `ABORTED` for `signal`), after the text read so far.
 * The socket is closed however the loop over it ends.
 */
export async function* streamCompletion(
  target: Target,
  body: CompletionBody,
  signal: AbortSignal,
): AsyncGenerator<CompletionEvent> {
  const exchange = new Exchange(target, signal)
  const reply = new Reply(target, body)
  try {
    const response = await exchange.post(JSON.stringify(body))
    if (!response.ok) throw await refusal(target, exchange, response)
    if (body.suffix && response.headers.get('server') === 'llama.cpp') throw new CompletionError(suffixIgnored(target))
    const contentType = response.headers.get('content-type') ?? 'an untyped reply'
    for await (const frames of framesIn(exchange.read(response))) {
      for (const frame of frames) {
        exchange.throwIfAborted()
        for (const event of reply.read(frame, contentType)) yield event
        if (reply.isOver) break
      }
      if (reply.isOver) break
      exchange.setClosing(reply.isClosing)
    }
  } catch (error) {
    if (!(error instanceof CompletionError && reply.survives(error))) throw error
  } finally {
    exchange.close()
  }
  yield reply.end()
}
