import { reserve } from '../log/deltas.ts'
import { optionalText } from '../log/events.ts'
import {
  type Attempt,
  type Entry,
  isPrompt,
  type Marker,
  type MessageEntry,
  type SessionLog,
  toolResultOf,
} from '../log/index.ts'
import { Clock, longestGapRow, UNTIMED_CUE_MS } from './clock.ts'
import { describeAttempt, unansweredAttempt } from './describe-attempt.ts'
import { countSamples } from './endings.ts'
import { contentText, noteOf } from './notes.ts'
import { addBeat, createTape, type Cue, type CueKind, runEnd, type Tape } from './tape.ts'

const BLOCK_KINDS = new Map<string, CueKind>([
  ['text', 'text'],
  ['reasoning', 'reasoning'],
  ['tool-call', 'call'],
])

/** Turns a log into a tape, and keeps up as the log grows. */
export class Recorder {
  readonly tape = createTape()
  /** The log's attempt for each entry of `tape.takes`. */
  readonly attempts: Attempt[] = []
  readonly #log: SessionLog
  #entriesRead = 0
  #rowsRead = 0
  readonly #clock = new Clock()
  #inherited = false
  #inTurn = false
  /** A step or a retry has begun, and its attempt has left nothing in the log yet. */
  #awaitsAttempt = false
  #attempt: Attempt | undefined
  /** The cue of each block of the current attempt, by the block's number. */
  readonly #blockCues = new Map<number, number>()
  readonly #runningTools = new Map<unknown, string>()
  #toolsTimedUntil = 0

  constructor(log: SessionLog) {
    this.#log = log
  }

  update(): Tape {
    const { entries, deltas, header, title, tornAtLine, turns } = this.#log
    reserve(this.tape.beats, deltas.length - this.#rowsRead + entries.length - this.#entriesRead)
    for (; this.#entriesRead < entries.length; this.#entriesRead++) {
      const entry = entries[this.#entriesRead]
      this.#catchUpAttempt(entry.deltasBefore)
      this.#addEntry(entry)
    }
    this.#catchUpAttempt(deltas.length)
    this.#describeLastAttempt()
    const lastTurn = turns.at(-1)
    this.tape.info = {
      ...this.tape.info,
      id: header.id,
      title: title ?? '',
      tornAtLine: tornAtLine ?? null,
      open: lastTurn !== undefined && !lastTurn.end,
      interrupted: lastTurn?.end?.kind === 'interrupted',
    }
    return this.tape
  }

  #addCue(kind: CueKind, name: string, turn: number): Cue {
    const { cues, beats } = this.tape
    const firstBeat = beats.length
    const cue = {
      kind,
      name,
      text: '',
      turn,
      take: this.attempts.length - 1,
      index: -1,
      sample: 0,
      inOwnTurn: this.#inTurn && !this.#inherited,
      whole: true,
      isError: false,
      firstBeat,
      lastBeat: firstBeat,
    }
    cues.push(cue)
    return cue
  }

  #addWhole(kind: CueKind, name: string, text: string, at: { turn: number; time: number }, isError = false): void {
    const cue = this.#addCue(kind, name, at.turn)
    cue.text = text
    cue.isError = isError
    addBeat(
      this.tape,
      this.tape.cues.length - 1,
      text.length,
      this.#clock.next(at.time, this.tape.beats.length > 0 ? UNTIMED_CUE_MS : 0),
    )
  }

  #addEntry(entry: Entry): void {
    if (this.#inherited && !entry.inherited) this.#addWhole('note', 'fork', '', entry)
    this.#inherited = entry.inherited
    if (entry.kind === 'message') this.#addMessage(entry)
    else if (entry.kind === 'marker') this.#addMarker(entry)
    else this.#addAttempt(entry)
  }

  #addAttempt(attempt: Attempt): void {
    this.#describeLastAttempt()
    this.#attempt = attempt
    this.attempts.push(attempt)
    this.#inTurn = true
    this.#awaitsAttempt = false
    this.#blockCues.clear()
    if (this.#runningTools.size > 0) this.#runningTools.clear()
    const firstBeat = this.tape.beats.length
    this.tape.takes.push(describeAttempt(attempt, { firstBeat, failedAtBeat: -1, stallMs: 0, stallBeat: 0, toolMs: 0 }))
  }

  #describeLastAttempt(): void {
    const last = this.attempts.length - 1
    if (this.#attempt) this.tape.takes[last] = describeAttempt(this.#attempt, this.tape.takes[last])
  }

  #addMessage(entry: MessageEntry): void {
    const { message } = entry
    if (entry.replacing || (message.role !== 'user' && message.role !== 'tool')) return
    const result = toolResultOf(message)
    if (result) {
      this.#timeTools(entry.time)
      const name = this.#runningTools.get(result.callId) ?? ''
      this.#runningTools.delete(result.callId)
      this.#addWhole('result', name, contentText(result.content), entry, result.isError)
    } else if (isPrompt(message)) {
      this.#addWhole('prompt', '', contentText(message.content), entry)
    } else {
      const source = optionalText(message.source.plugin) ?? message.source.kind
      this.#addWhole('context', source, contentText(message.content), entry)
    }
  }

  #addMarker(marker: Marker): void {
    if (marker.type === 'tool/call') {
      this.#timeTools(marker.time)
      this.#runningTools.set(marker.data.callId, optionalText(marker.data.name) ?? '')
    }
    this.#followSteps(marker)
    const note = noteOf(marker)
    if (note) this.#addWhole('note', note.name, note.text, marker, note.name === 'error')
    if (marker.type === 'turn/end') this.#inTurn = false
  }

  #followSteps(marker: Marker): void {
    if (marker.type === 'turn/start') this.#inTurn = true
    if (marker.type === 'step/start' || marker.type === 'llm/retry-started') this.#awaitsAttempt = true
    const unanswered = marker.type === 'step/end' && this.#awaitsAttempt && unansweredAttempt(this.#log, marker)
    if (unanswered) this.#addAttempt(unanswered)
  }

  /** Counts the time in which any tool ran, so that tools in parallel count once. */
  #timeTools(time: number): void {
    const measured = this.tape.takes.at(-1)
    if (measured && this.#runningTools.size > 0 && this.#toolsTimedUntil > 0) {
      measured.toolMs += Math.max(0, time - this.#toolsTimedUntil)
    }
    this.#toolsTimedUntil = time
  }

  #catchUpAttempt(untilRow: number): void {
    const attempt = this.#attempt
    if (!attempt) return
    const { beats } = this.tape
    if (untilRow > this.#rowsRead) this.#addRows(attempt, untilRow)
    const measured = this.tape.takes.at(-1)!
    if (attempt.finish?.kind === 'error' && measured.failedAtBeat < 0 && untilRow >= attempt.deltasEnd) {
      measured.failedAtBeat = beats.length
      const reason = optionalText(attempt.finish.failure?.message) ?? ''
      this.#addWhole('note', 'failed', reason, { turn: attempt.turn, time: attempt.endTime }, true)
    }
  }

  #addRows(attempt: Attempt, untilRow: number): void {
    const { tape } = this
    const { times, blocks, ends } = this.#log.deltas
    const measured = tape.takes.at(-1)!
    const { beats } = tape
    const [firstRow, rowToBeat] = [this.#rowsRead, beats.length - this.#rowsRead]
    reserve(beats, untilRow - firstRow)
    beats.ends.set(ends.subarray(firstRow, untilRow), beats.length)
    if (!this.#clock.run(times.subarray(firstRow, untilRow), beats.times, beats.length)) tape.info.clockless = true
    for (let row = firstRow; row < untilRow;) {
      const cue = this.#cueOf(blocks[row], attempt)
      row = runEnd(blocks, row, untilRow)
      beats.blocks.fill(cue, beats.length, row + rowToBeat)
      beats.length = row + rowToBeat
      tape.cues[cue].lastBeat = beats.length - 1
    }
    const stallRow = longestGapRow(times, Math.max(firstRow, attempt.deltasBefore + 1), untilRow, measured.stallMs)
    if (stallRow >= 0) {
      measured.stallMs = times[stallRow] - times[stallRow - 1]
      measured.stallBeat = stallRow + rowToBeat
    }
    this.#rowsRead = untilRow
    const hasSamples = countSamples(attempt) > 1
    for (const [number, cueNumber] of this.#blockCues) {
      const { type, text, name, index, whole } = this.#log.blocks[number]
      const each = tape.cues[cueNumber]
      each.name = BLOCK_KINDS.has(type) ? (name ?? '') : type
      each.text = text
      each.index = index
      each.sample = hasSamples ? index + 1 : 0
      each.whole = whole
    }
  }

  #cueOf(block: number, attempt: Attempt): number {
    const known = this.#blockCues.get(block)
    if (known !== undefined) return known
    this.#addCue(BLOCK_KINDS.get(this.#log.blocks[block].type) ?? 'note', '', attempt.turn)
    this.#blockCues.set(block, this.tape.cues.length - 1)
    return this.tape.cues.length - 1
  }
}

export function record(log: SessionLog): Tape {
  return new Recorder(log).update()
}
