import { checkLogSize, LogError, MAX_LINE_BYTES } from './error.ts'
import { type EventListener, LineParser } from './lines.ts'
import type { SessionLog } from './model.ts'

const NEWLINE = 10
/** Lines are decoded from UTF-8 in batches of this size. Decoding each by itself costs a sixth of the whole read. */
const BATCH_BYTES = 2 ** 15
const utf8 = new TextDecoder('utf-8', { fatal: true })

function isUtf16([first, second]: Uint8Array): boolean {
  const hasMark = (first === 0xff && second === 0xfe) || (first === 0xfe && second === 0xff)
  const brace = 0x7b
  return hasMark || (first === brace && second === 0) || (first === 0 && second === brace)
}

function concat(parts: Uint8Array[], length: number): Uint8Array {
  if (parts.length === 1) return parts[0]
  const whole = new Uint8Array(length)
  let at = 0
  for (const part of parts) {
    whole.set(part, at)
    at += part.length
  }
  return whole
}

/** Reads a log from pieces of bytes, cut anywhere, and holds it to the size limits as they arrive. */
export class ByteParser {
  readonly #lines = new LineParser()
  #total = 0
  #parts: Uint8Array[] = []
  #partsLength = 0

  constructor(onEvent?: EventListener) {
    this.#lines.onEvent = onEvent
  }

  /** The number of the line being read. */
  get line(): number {
    return this.#lines.lineCount + 1
  }

  add(bytes: Uint8Array): void {
    if (this.#total === 0 && isUtf16(bytes)) {
      throw new LogError('encoding', 'Line 1 is UTF-16 text. Save the log as UTF-8, as dsh writes it.')
    }
    checkLogSize((this.#total += bytes.length))
    for (let at = 0; at < bytes.length; at += BATCH_BYTES) this.#addBatch(bytes.subarray(at, at + BATCH_BYTES))
  }

  /** `torn` says that the compressed file was cut off, which the text does not show if it ends with a whole line. */
  finish(torn = false): SessionLog {
    const lastLine = this.line
    if (torn && lastLine === 1) throw new LogError('damaged', 'The log is cut off inside line 1, its header.')
    this.#endLine()
    const log = this.#lines.finish()
    if (torn) log.tornAtLine ??= lastLine
    return log
  }

  #hold(part: Uint8Array): void {
    this.#parts.push(part)
    this.#partsLength += part.length
    if (this.#partsLength > MAX_LINE_BYTES) {
      throw new LogError('too-large', `Line ${this.line} is over the limit of 64 MiB.`)
    }
  }

  #addBatch(bytes: Uint8Array): void {
    const first = bytes.indexOf(NEWLINE)
    if (first < 0) return this.#hold(bytes)
    const last = bytes.lastIndexOf(NEWLINE)
    this.#hold(bytes.subarray(0, first))
    this.#endLine()
    if (last > first) this.#addLines(bytes.subarray(first + 1, last))
    this.#hold(bytes.subarray(last + 1))
  }

  #endLine(): void {
    const bytes = concat(this.#parts, this.#partsLength)
    this.#parts = []
    this.#partsLength = 0
    this.#addLines(bytes)
  }

  #addLines(bytes: Uint8Array): void {
    let text: string
    try {
      text = utf8.decode(bytes)
    } catch {
      // Some line is not UTF-8. Decode each half by itself until that line is alone, so that its number is known.
      const before = bytes.lastIndexOf(NEWLINE, bytes.length >> 1)
      const end = before < 0 ? bytes.indexOf(NEWLINE) : before
      if (end < 0) return this.#lines.skip('it is not UTF-8 text')
      this.#addLines(bytes.subarray(0, end))
      return this.#addLines(bytes.subarray(end + 1))
    }
    this.#lines.addAll(text)
  }
}
