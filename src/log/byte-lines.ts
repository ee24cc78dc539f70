import { checkLogSize, LogError, MAX_LINE_BYTES } from './error.ts'
import { LineParser } from './lines.ts'
import type { SessionLog } from './model.ts'

const NEWLINE = 10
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

  /** The number of the line being read. */
  get line(): number {
    return this.#lines.lineCount + 1
  }

  add(bytes: Uint8Array): void {
    if (this.#total === 0 && isUtf16(bytes)) {
      throw new LogError('encoding', 'Line 1 is UTF-16 text. Save the log as UTF-8, as dsh writes it.')
    }
    checkLogSize((this.#total += bytes.length))
    let from = 0
    for (let to; (to = bytes.indexOf(NEWLINE, from)) >= 0; from = to + 1) {
      if (to > from) this.#hold(bytes.subarray(from, to))
      this.#endLine()
    }
    if (from < bytes.length) this.#hold(bytes.subarray(from))
  }

  /** `torn`: the container was cut off, even if the text happens to end with a whole line. */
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

  #endLine(): void {
    if (this.#partsLength === 0) return this.#lines.add('')
    const bytes = concat(this.#parts, this.#partsLength)
    this.#parts = []
    this.#partsLength = 0
    let line: string
    try {
      line = utf8.decode(bytes)
    } catch {
      return this.#lines.skip('it is not UTF-8 text')
    }
    this.#lines.add(line)
  }
}
