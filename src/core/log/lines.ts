import { isRecord, parseJson } from '../json.ts'
import { LogBuilder } from './builder.ts'
import { LogError } from './error.ts'
import type { LogEvent } from './events.ts'
import type { SessionHeader, SessionLog } from './model.ts'

const NEWEST_FORMAT = 4

function parseRow(line: string): LogEvent | undefined {
  const row = parseJson(line)
  return isRecord(row) && typeof row.type === 'string' ? (row as unknown as LogEvent) : undefined
}

/** Hears each event as it was stored, with the header of its log. The `SessionLog` does not keep them. */
export type EventListener = (event: LogEvent, header: SessionHeader) => void

/** Reads a log line by line. An unreadable last line means that the file was cut off; anywhere else it is damage. */
export class LineParser {
  lineCount = 0
  onEvent: EventListener | undefined
  #builder: LogBuilder | undefined
  #unreadable: { line: number; fault: string } | undefined

  addAll(text: string): void {
    for (const line of text.split('\n')) this.add(line)
  }

  add(line: string): void {
    this.lineCount++
    // `trim` also removes a byte order mark.
    const json = line.trim()
    if (json === '') return
    const row = parseRow(json)
    if (!row) return this.#noteUnreadable('it is not a JSON event')
    if (!this.#builder) return this.#readHeader(row)
    this.#refuseDamage()
    try {
      this.#builder.add(row)
    } catch (error) {
      throw new LogError('damaged', `The log is damaged at line ${this.lineCount}: ${(error as Error).message}.`)
    }
    this.onEvent?.(row, this.#builder.log.header)
  }

  /** Counts a line that could not even be decoded. */
  skip(fault: string): void {
    this.lineCount++
    this.#noteUnreadable(fault)
  }

  /** Ends the input, and gives the builder so that the caller can go on adding the events of a live session. */
  end(): LogBuilder {
    if (!this.#builder) throw new LogError('empty', 'The file is empty.')
    return this.#builder
  }

  finish(): SessionLog {
    const builder = this.end()
    builder.closeAttempt()
    builder.log.tornAtLine = this.#unreadable?.line
    return builder.log
  }

  #readHeader(row: LogEvent): void {
    const header = row as unknown as SessionHeader
    if (row.type !== 'session' || typeof header.id !== 'string') throw this.#notALog('it is not a session header')
    if (!Number.isInteger(header.version) || header.version < 0 || header.version > NEWEST_FORMAT) {
      const found = `Line ${this.lineCount} names log format ${JSON.stringify(header.version)}`
      throw new LogError('version', `${found}. This version of promptlab reads formats 0 to ${NEWEST_FORMAT}.`)
    }
    this.#builder = new LogBuilder(header)
  }

  #noteUnreadable(fault: string): void {
    if (!this.#builder) throw this.#notALog(fault)
    this.#refuseDamage()
    this.#unreadable = { line: this.lineCount, fault }
  }

  #refuseDamage(): void {
    if (!this.#unreadable) return
    throw new LogError('damaged', `The log is damaged at line ${this.#unreadable.line}: ${this.#unreadable.fault}.`)
  }

  #notALog(fault: string): LogError {
    return new LogError('not-a-log', `This is not a dsh session log. See line ${this.lineCount}: ${fault}.`)
  }
}

/** Reads a log that is already text. Throws a `LogError`. */
export function parseLog(text: string): SessionLog {
  const parser = new LineParser()
  parser.addAll(text)
  return parser.finish()
}
