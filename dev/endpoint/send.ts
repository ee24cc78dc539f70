import { once } from 'node:events'
import { type ServerResponse, STATUS_CODES } from 'node:http'
import { setImmediate, setTimeout } from 'node:timers/promises'
import type { Frame, Recorded, Reply } from './types.ts'

/** The wait before a scripted cut. When a connection breaks, fetch drops the bytes that its caller has not yet read. */
const LINGER_MS = 300

/** dsh 0.2.1 classifies an error by its `type` before its status, so these statuses need their own type. */
const ERROR_TYPES: Record<number, string> = { 401: 'authentication_error', 429: 'rate_limit_error' }

/** Answers with an HTTP error in DeepSeek's layout, or with the scripted body. */
export function sendBody(response: ServerResponse, { status = 200, message, headers, body }: Reply): void {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? 'api_error' : 'invalid_request_error')
  const error = { message: message ?? STATUS_CODES[status], type, param: null, code: 'invalid_request_error' }
  const isText = typeof body === 'string'
  response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers })
  response.end(isText ? body : JSON.stringify(body ?? { error }))
}

/** Streams `frames` with the reply's pace and faults. Rejects once `left` says that the client has gone. */
export async function sendStream(
  response: ServerResponse,
  frames: Iterable<Frame>,
  reply: Reply,
  request: Recorded,
  left: AbortSignal,
): Promise<'sent' | 'cut'> {
  const { paceMs = 0, splitBytes, hold } = reply
  let budget = reply.cutAfterBytes ?? Infinity
  let deltas = 0
  let due = performance.now()
  let held = false

  async function write(bytes: Buffer): Promise<void> {
    const size = splitBytes ?? bytes.length
    for (let at = 0; at < bytes.length; at += size) {
      left.throwIfAborted()
      if (!response.write(bytes.subarray(at, at + size))) await once(response, 'drain', { signal: left })
      if (splitBytes) await setImmediate()
    }
  }

  response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', ...reply.headers }).flushHeaders()
  for (const { data, text } of frames) {
    if (!held && deltas === hold?.after) {
      held = true
      left.throwIfAborted()
      await Promise.race([once(left, 'abort'), hold.until ?? new Promise(() => {})])
      due = performance.now()
    }
    if (text !== undefined) {
      deltas++
      // Paced against the clock, so that a pace under the timers' one millisecond holds on average.
      due += paceMs
      const early = due - performance.now()
      if (early > 0) await setTimeout(early, undefined, { signal: left })
    }
    const bytes = Buffer.from(data)
    await write(bytes.subarray(0, Math.min(budget, bytes.length)))
    budget -= bytes.length
    if (budget < 0) return setTimeout(LINGER_MS, 'cut', { signal: left })
    request.text += text ?? ''
  }
  return 'sent'
}
