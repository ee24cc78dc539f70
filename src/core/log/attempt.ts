import { isRecord } from '../json.ts'
import { reserve } from './deltas.ts'
import {
  check,
  checkBlock,
  clock,
  type DeltaRun,
  type LoggedChunk,
  optionalText,
  RUN_BLOCK_TYPES,
  type StreamRecord,
} from './events.ts'
import type { Attempt, Block, ContentBlock, Message, Outcome, SessionLog, Usage } from './model.ts'

const FINISH_OUTCOMES: Record<string, Outcome> = { error: 'failed', aborted: 'cancelled' }

function blockText(content: ContentBlock): string {
  if (content.type === 'tool-call') return content.arguments as string
  return content.type === 'text' || content.type === 'reasoning' ? (content.text as string) : ''
}

// The next three functions run for every delta. V8 optimises small functions of plain arrays early, and keeps them so.

function fillEnds(ends: Uint32Array, row: number, parts: unknown[], end: number): void {
  for (let k = 0; k < parts.length; k++) {
    const part = parts[k]
    if (typeof part !== 'string') throw new TypeError('a delta is not text')
    ends[row + k] = end += part.length
  }
}

function fillTimes(times: Float64Array, row: number, gaps: number[], firstTime: number): void {
  let time = (times[row] = firstTime)
  for (let k = 0; k < gaps.length; k++) times[row + k + 1] = time += gaps[k]
}

/**
 * `parts`, joined. If `likely` begins with them, a slice of it is returned: checking takes under half the time of
 * joining.
 */
function joinParts(parts: string[], likely: string): string {
  let length = 0
  for (let k = 0; k < parts.length; k++) {
    if (!likely.startsWith(parts[k], length)) return parts.join('')
    length += parts[k].length
  }
  return likely.slice(0, length)
}

/**
 * Fills in one attempt from its stream's chunks. Until the attempt is closed, its blocks and deltas are the last in the
 * log's lists, so `clear` can drop them by shortening those.
 */
export class AttemptWriter {
  readonly attempt: Attempt
  readonly #log: SessionLog
  readonly #byIndex = new Map<number, Block>()

  constructor(log: SessionLog, attempt: Attempt) {
    this.#log = log
    this.attempt = attempt
  }

  addChunk(chunk: LoggedChunk, time: number): void {
    check(isRecord(chunk), 'a chunk is missing')
    switch (chunk.type) {
      case 'text-delta':
        return this.#addDelta(this.#block(chunk.index, 'text'), chunk.text, time)
      case 'reasoning-delta':
        return this.#addDelta(this.#block(chunk.index, 'reasoning'), chunk.text, time)
      case 'tool-call-delta':
        return this.#addDelta(this.#block(chunk.index, 'tool-call', chunk), chunk.argumentsDelta, time)
      case 'block-start':
        check(typeof chunk.blockType === 'string', 'a block has no type')
        this.#block(chunk.index, chunk.blockType)
        return
      case 'block-end':
        checkBlock(chunk.block)
        return this.#addWhole(chunk.index, chunk.block, time)
      case 'usage':
        if (isRecord(chunk.usage)) this.attempt.usage = chunk.usage
        return
      case 'finish':
        check(typeof chunk.reason?.kind === 'string', 'a finish has no reason')
        this.attempt.finish = chunk.reason
        this.attempt.endTime = time
        this.attempt.outcome = Object.hasOwn(FINISH_OUTCOMES, chunk.reason.kind)
          ? FINISH_OUTCOMES[chunk.reason.kind]
          : 'completed'
    }
  }

  /**
   * Adds a run of deltas and returns their number. `settled` is the content of the attempt's final message, if known.
   */
  addRun(blockType: string, run: DeltaRun, firstTime: number, settled?: ContentBlock[]): number {
    const parts = run.texts ?? run.args
    const gaps = run.dt
    check(Array.isArray(parts) && Array.isArray(gaps), 'a run of deltas has no texts or no gaps')
    check(gaps.length === parts.length - 1, 'a run has the wrong number of gaps')
    const block = this.#block(run.index, blockType, run)
    const deltas = this.#log.deltas
    reserve(deltas, parts.length)
    const row = deltas.length
    fillEnds(deltas.ends, row, parts, block.text.length)
    deltas.blocks.fill(block.number, row, row + parts.length)
    if (firstTime > 0) fillTimes(deltas.times, row, gaps, firstTime)
    else deltas.times.fill(0, row, row + parts.length)
    const time = deltas.times[row + gaps.length]
    check(Number.isFinite(time), 'a gap between deltas is not a number')
    const content = settled?.[block.number - this.attempt.blocks[0].number]
    block.text += content ? joinParts(parts, blockText(content).slice(block.text.length)) : parts.join('')
    block.deltaCount += parts.length
    this.#grew(parts.length, firstTime, time)
    return parts.length
  }

  /**
   * Replaces the chunks that arrived live with the stream that dsh logged at the end, so that no delta counts twice.
   */
  replaceStream(stream: StreamRecord[], settled?: ContentBlock[]): void {
    this.clear()
    for (const record of stream) {
      const blockType = RUN_BLOCK_TYPES.get(record.type)
      if ('chunk' in record) this.addChunk(record.chunk, clock(record.time))
      else if (blockType) this.addRun(blockType, record, clock(record.time0), settled)
    }
  }

  clear(): void {
    const { attempt } = this
    this.#log.blocks.length -= attempt.blocks.length
    this.#log.deltas.length = attempt.deltasEnd = attempt.deltasBefore
    this.#byIndex.clear()
    attempt.blocks = []
    attempt.firstDeltaTime = attempt.lastDeltaTime = 0
  }

  settle(message: Message, usage: unknown, cancelled: boolean, time: number): void {
    const { attempt } = this
    if (attempt.blocks.length === 0) message.content.forEach((content, index) => this.#addWhole(index, content, time))
    // If a block's text equals the final message's, keep the message's string, so that the text is in memory once.
    message.content.forEach((content, position) => {
      const block = attempt.blocks[position]
      if (block?.text === blockText(content)) block.text = blockText(content)
    })
    attempt.message = message
    if (isRecord(usage)) attempt.usage = usage as unknown as Usage
    attempt.outcome = cancelled ? 'cancelled' : 'completed'
  }

  #block(index: number, type: string, call?: { id?: unknown; name?: unknown }): Block {
    let block = this.#byIndex.get(index)
    if (!block) {
      check(Number.isInteger(index), 'a block has no index')
      const number = this.#log.blocks.length
      block = { number, index, type, text: '', deltaCount: 0, whole: false, callId: undefined, name: undefined }
      this.#byIndex.set(index, block)
      this.#log.blocks.push(block)
      this.attempt.blocks.push(block)
    }
    if (call && type === 'tool-call') {
      block.callId = optionalText(call.id) ?? block.callId
      block.name = optionalText(call.name) ?? block.name
    }
    return block
  }

  #addDelta(block: Block, text: unknown, time: number): void {
    check(typeof text === 'string', 'a delta is not text')
    block.deltaCount++
    this.#addRow(block, text, time)
  }

  #addWhole(index: number, content: ContentBlock, time: number): void {
    const block = this.#block(index, content.type, content)
    const text = blockText(content)
    if (block.whole || (block.deltaCount > 0 && (text === '' || block.text !== ''))) return
    block.whole = true
    this.#addRow(block, text, time)
  }

  #addRow(block: Block, text: string, time: number): void {
    const deltas = this.#log.deltas
    reserve(deltas, 1)
    block.text += text
    deltas.times[deltas.length] = time
    deltas.blocks[deltas.length] = block.number
    deltas.ends[deltas.length] = block.text.length
    this.#grew(1, time, time)
  }

  #grew(rows: number, firstTime: number, lastTime: number): void {
    this.attempt.deltasEnd = this.#log.deltas.length += rows
    this.attempt.firstDeltaTime ||= firstTime
    this.attempt.lastDeltaTime = lastTime || this.attempt.lastDeltaTime
  }
}
