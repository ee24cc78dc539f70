import { createParser } from 'eventsource-parser'
import { isJson, isRecord, parseJson } from '../json.ts'

export const DONE = '[DONE]'

/** One message of a 200 reply. */
export interface EventFrame {
  /**
   * `error`: the server marked the frame as one. `aside`: it has another event name, such as `ping`. `foreign`: it is a
   * whole reply that held no event. `oversized`: it was too large, and its data was dropped.
   */
  kind: 'data' | 'error' | 'aside' | 'foreign' | 'oversized'
  data: string
}

/** The limit on one event, in characters. It leaves room for a whole run of 4,096 tokens with 20 alternatives each. */
const MAX_EVENT = 16 * 1024 * 1024

/**
 * Splits a reply into frames by what it holds, since its content type is often wrong. Beside server-sent events it reads
 * llama.cpp's `error:` field, bare lines of JSON, and the single JSON value of a server that ignores `stream`.
 */
class FrameReader {
  readonly #frames: EventFrame[] = []
  /**
   * The last line so far. It is held back, because the SSE parser drops an unfinished line of a field that it does not
   * know.
   */
  #unfinished = ''
  /**
   * Lines that are not SSE fields. They are kept until the first frame, in case the reply is one JSON value or a page.
   */
  #stray = ''
  #count = 0
  #hasEvents = false
  readonly #parser = createParser({
    maxBufferSize: MAX_EVENT,
    onEvent: ({ event, data }) => this.#onEvent(event ?? 'message', data.trim()),
    onError: ({ type, field, value = '', line = '' }) => {
      if (type === 'max-buffer-size-exceeded') this.#add('oversized', '')
      else if (field === 'error') this.#add('error', value)
      else if (line.startsWith('{') && isRecord(parseJson(line))) this.#add('data', line)
      else if (this.#count === 0) this.#stray += `${line}\n`
    },
  })

  feed(piece: string): EventFrame[] {
    const whole = Math.max(piece.lastIndexOf('\n'), piece.lastIndexOf('\r')) + 1
    if (whole > 0) this.#parser.feed(this.#unfinished + piece.slice(0, whole))
    this.#unfinished = whole > 0 ? piece.slice(whole) : this.#unfinished + piece
    if (this.#unfinished.length + this.#stray.length > MAX_EVENT) this.#add('oversized', '')
    return this.#frames.splice(0)
  }

  /**
   * The frames that are left when the body ends. A last event needs no blank line after it, but is dropped if cut
   * short.
   */
  end(): EventFrame[] {
    const last = this.feed('\n\n').filter(({ kind, data }) => kind !== 'data' || data === DONE || isJson(data))
    const body = this.#stray.trim()
    const done: EventFrame = { kind: 'data', data: DONE }
    if (this.#count > 0) return this.#count === 1 && !this.#hasEvents ? [...last, done] : last
    if ('data'.startsWith(body)) return []
    return isJson(body) ? [{ kind: 'data', data: body }, done] : [{ kind: 'foreign', data: body }]
  }

  #onEvent(name: string, data: string): void {
    this.#hasEvents = true
    if (name.includes('error')) return this.#add('error', data)
    // Some servers leave out the blank line between two events.
    const parts = data.includes('\n') && !isJson(data) ? data.split('\n') : [data]
    for (const part of parts) if (part) this.#add(name === 'message' ? 'data' : 'aside', part)
  }

  #add(kind: EventFrame['kind'], data: string): void {
    this.#frames.push({ kind, data })
    this.#count++
  }
}

/**
 * Yields the frames of each piece together, since a step of an async loop costs more than reading a frame.
 * The caller stops at an `oversized` one: nothing can be read after it.
 */
export async function* framesIn(pieces: AsyncIterable<string>): AsyncGenerator<EventFrame[]> {
  const reader = new FrameReader()
  for await (const piece of pieces) yield reader.feed(piece)
  yield reader.end()
}
