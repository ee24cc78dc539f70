import { isRecord } from '../json.ts'
import { AttemptWriter } from './attempt.ts'
import { createDeltas } from './deltas.ts'
import {
  check,
  clock,
  type DeltaRun,
  type Fields,
  type LogEvent,
  type LoggedChunk,
  messageOf,
  optionalText,
  RUN_BLOCK_TYPES,
  type StreamRecord,
} from './events.ts'
import type {
  Attempt,
  Marker,
  Message,
  MessageEntry,
  Place,
  RequestHeader,
  SessionHeader,
  SessionLog,
  Turn,
} from './model.ts'
import { Surface } from './surface.ts'

const MESSAGE_ROLES = new Map([
  ['user/message', 'user'],
  ['steering/message', 'user'],
  ['tool/result', 'tool'],
  ['system/message', 'system'],
  ['developer/message', 'developer'],
])

/** Events that we skip. They can be large, and only copy prompts that are also logged as messages. */
const COPIES = new Set(['agent/inbox/spliced', 'session/title-llm-request'])

/** Folds events into a `SessionLog`, one at a time. A malformed event throws a TypeError that says what is wrong. */
export class LogBuilder {
  readonly log: SessionLog
  readonly #surface = new Surface()
  #writer: AttemptWriter | undefined
  #openTurn: Turn | undefined
  #turn = 0
  #step = 0
  /** The time of the last event that could have led to a model call. */
  #readyTime = 0

  constructor(header: SessionHeader) {
    this.log = {
      header,
      entries: [],
      turns: [],
      attempts: [],
      blocks: [],
      deltas: createDeltas(),
      surface: this.#surface.nodes,
      presetId: optionalText(header.agentPreset),
      nextSeq: 0,
      subagents: [],
    }
  }

  add(event: LogEvent): void {
    const { log } = this
    const seq = event.seq ?? event.seq0 ?? log.nextSeq
    if (seq !== log.nextSeq) throw new TypeError(`event ${seq} stands where event ${log.nextSeq} should`)
    const data = isRecord(event.data) ? event.data : {}
    const runType = RUN_BLOCK_TYPES.get(event.type)
    if (runType) {
      log.nextSeq += this.#streaming(data).addRun(runType, data as unknown as DeltaRun, clock(event.time0))
      return
    }
    const time = clock(event.time)
    const role = MESSAGE_ROLES.get(event.type)
    if (event.type === 'assistant/chunk') this.#streaming(data).addChunk(data.chunk as LoggedChunk, time)
    else if (event.type === 'assistant/message' || event.type === 'assistant/attempt') this.#settle(event, data, time)
    else if (role) this.#addMessage(event, messageOf(data, role), time)
    else if (!COPIES.has(event.type)) this.#addMarker(event, data, time)
    log.nextSeq++
  }

  /**
   * Log formats 2 and later record an attempt only when it ends. To show it meanwhile, call this and then `addLive`
   * with each chunk of its stream.
   */
  startLive(turn: number, step: number): void {
    if (this.#writer?.attempt.turn === turn && this.#writer.attempt.step === step) this.#writer.clear()
    else this.#open({ turn, step })
  }

  addLive(chunk: LoggedChunk, time: number): void {
    this.#writer?.addChunk(chunk, time)
  }

  /** Ends the attempt in progress, if there is one. Unless its stream said how it ended, it counts as interrupted. */
  closeAttempt(time = 0): void {
    const attempt = this.#writer?.attempt
    if (!attempt) return
    if (attempt.outcome === 'streaming') attempt.outcome = 'interrupted'
    attempt.endTime ||= time || attempt.lastDeltaTime
    this.#readyTime = attempt.endTime
    this.#writer = undefined
  }

  /**
   * Marks the open turn of a session that dsh is not running as interrupted, which is what dsh logs when it resumes
   * one.
   */
  markStopped(): void {
    this.closeAttempt()
    if (this.#openTurn) this.#openTurn.end = { kind: 'interrupted' }
  }

  #streaming(data: Fields): AttemptWriter {
    const writer = this.#writer
    const continues = writer?.attempt.outcome === 'streaming' && this.#isSameStep(writer.attempt, data)
    return continues ? writer : this.#open(data)
  }

  #isSameStep(attempt: Attempt, data: Fields): boolean {
    return attempt.turn === (data.turn ?? this.#turn) && attempt.step === (data.step ?? this.#step)
  }

  #open(data: Fields): AttemptWriter {
    this.closeAttempt()
    const { log } = this
    if (typeof data.turn === 'number') this.#turn = data.turn
    if (typeof data.step === 'number') this.#step = data.step
    const previous = log.attempts.at(-1)
    const attempt: Attempt = {
      kind: 'attempt',
      ...this.#place(this.#readyTime),
      deltasEnd: log.deltas.length,
      attempt: previous && this.#isSameStep(previous, data) ? previous.attempt + 1 : 1,
      outcome: 'streaming',
      blocks: [],
      message: undefined,
      usage: undefined,
      finish: undefined,
      firstDeltaTime: 0,
      lastDeltaTime: 0,
      endTime: 0,
      header: log.requestHeader,
      context: log.requestContext,
      surface: this.#surface.cut(),
    }
    log.attempts.push(attempt)
    log.entries.push(attempt)
    this.#openTurn?.attempts.push(attempt)
    return (this.#writer = new AttemptWriter(log, attempt))
  }

  #settle(event: LogEvent, data: Fields, time: number): void {
    const message = event.type === 'assistant/message' ? messageOf(data, 'assistant') : undefined
    // A reply that replaces an earlier one was written by a plugin, and not by the model, so it has no attempt.
    if (message && isRecord(event.surfaceOp)) return this.#addMessage(event, message, time)
    const writer = this.#writer && this.#isSameStep(this.#writer.attempt, data) ? this.#writer : this.#open(data)
    if (Array.isArray(data.stream)) writer.replaceStream(data.stream as StreamRecord[], message?.content)
    if (message) writer.settle(message, data.usage, data.interrupted === true, time)
    this.closeAttempt(time)
    if (message) this.#addMessage(event, message, time)
  }

  #addMessage(event: LogEvent, message: Message, time: number): void {
    const { log } = this
    const entry: MessageEntry = {
      kind: 'message',
      ...this.#place(time),
      message,
      replacing: isRecord(event.surfaceOp),
    }
    if (typeof event.data?.headerSeq === 'number') entry.headerSeq = event.data.headerSeq
    this.#surface.add(entry, event.surfaceOp)
    log.surface = this.#surface.nodes
    log.entries.push(entry)
    if (!entry.replacing) this.#openTurn?.messages.push(entry)
    this.#readyTime = time
  }

  #addMarker(event: LogEvent, data: Fields, time: number): void {
    const { log } = this
    this.#apply(event.type, data, time)
    const marker: Marker = {
      kind: 'marker',
      ...this.#place(time),
      type: event.type,
      // A tool call's arguments are dropped here, because the attempt that wrote them holds them already.
      data: event.type === 'tool/call' ? { callId: data.callId, name: data.name } : data,
      ignorable: event.ignorable === true,
    }
    log.entries.push(marker)
  }

  #apply(type: string, data: Fields, time: number): void {
    const { log } = this
    switch (type) {
      case 'turn/start':
        return this.#startTurn(data, time)
      case 'turn/end':
        return this.#endTurn(data, time)
      case 'step/start':
        check(typeof data.step === 'number', 'a step has no number')
        this.#step = data.step
        return this.#prepare(time)
      case 'step/end':
      case 'llm/retry':
      case 'llm/retry-started':
        return this.#prepare(time)
      case 'request/header':
        check(isRecord(data.header) && isRecord(data.header.config), 'a request header has no config')
        log.requestHeader = data.header as unknown as RequestHeader
        return this.#prepare(time)
      case 'request/context':
        log.requestContext = data
        return
      case 'image/offload':
        for (const target of data.targets as { seq: number; imageIndexes: number[] }[]) {
          this.#surface.offloadImages(target.seq, target.imageIndexes)
        }
        log.surface = this.#surface.nodes
        return
      case 'agent-preset/selected':
        log.presetId = optionalText(data.agentPreset)
        return
      case 'session/title':
        log.title = optionalText(data.title)
        return
      case 'session/end-seed':
        if (data.inherited === true) this.#inheritAll()
    }
  }

  #prepare(time: number): void {
    this.closeAttempt(time)
    this.#readyTime = time
  }

  #startTurn({ turn }: Fields, startTime: number): void {
    check(typeof turn === 'number', 'a turn has no number')
    this.#prepare(startTime)
    this.#turn = turn
    this.#step = 0
    this.#openTurn = { turn, inherited: this.#isSeed(), startTime, endTime: 0, messages: [], attempts: [] }
    this.log.turns.push(this.#openTurn)
  }

  #endTurn({ reason }: Fields, time: number): void {
    check(isRecord(reason) && typeof reason.kind === 'string', 'a turn ends without a reason')
    this.#prepare(time)
    const turn = this.#openTurn
    this.#openTurn = undefined
    if (!turn) return
    turn.end = reason as Turn['end']
    turn.endTime = time
    const last = turn.attempts.at(-1)
    if (last?.outcome !== 'interrupted') return
    if (reason.kind === 'aborted') last.outcome = 'cancelled'
    if (reason.kind === 'error') last.outcome = 'failed'
  }

  /** Where the entry that is being added stands in the log. */
  #place(time: number): Place {
    const { nextSeq: seq, deltas } = this.log
    return { seq, time, turn: this.#turn, step: this.#step, inherited: this.#isSeed(), deltasBefore: deltas.length }
  }

  /** Whether the next event is among those that a fork copied from its parent. */
  #isSeed(): boolean {
    return this.log.nextSeq < (this.log.header.seedLength ?? 0)
  }

  #inheritAll(): void {
    for (const list of [this.log.entries, this.log.turns]) {
      for (let at = list.length - 1; at >= 0 && !list[at].inherited; at--) list[at].inherited = true
    }
  }
}
