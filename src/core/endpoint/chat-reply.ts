import { asRecord, parseJson } from '../json.ts'
import { AnswerBuilder, type ModelAnswer } from './answer.ts'
import type { EventReader } from './chat-events.ts'
import { type Complaint, findComplaint, readComplaint } from './complaint.ts'
import { endedEarly, incompleteFinish, malformed, reportedFailure } from './diagnose.ts'
import { CompletionError } from './failure.ts'
import { DONE, type EventFrame } from './frames.ts'
import { finishOf } from './reply.ts'
import { quote, type Target } from './target.ts'

/** Follows the frames of one 200 reply in the chat or the Messages protocol. */
export class ChatReply {
  /** Nothing more is to be read. */
  isOver = false
  #reason = ''
  readonly #builder = new AnswerBuilder()
  readonly #target: Target
  readonly #readEvent: EventReader

  constructor(target: Target, readEvent: EventReader) {
    this.#target = target
    this.#readEvent = readEvent
  }

  get answer(): ModelAnswer {
    return this.#builder.answer
  }

  /** The model has finished, so at most the token counts are still to come. */
  get isFinished(): boolean {
    return this.#reason !== ''
  }

  /** Throws a `CompletionError` for a frame that ends the reply badly. */
  read({ kind, data }: EventFrame, contentType: string): void {
    if (data === DONE) return void (this.isOver = true)
    if (kind === 'error') throw this.#reported(readComplaint(data))
    if (kind === 'oversized') throw this.#malformed('an event of more than 16 MiB', '')
    if (kind === 'foreign')
      throw this.#malformed(`${quote(contentType, this.#target)} instead of an event stream`, data)
    const event = asRecord(parseJson(data))
    const complaint = findComplaint(event)
    if (complaint) throw this.#reported(complaint)
    const reason = this.#readEvent(event, this.#builder)
    if (reason === undefined && kind === 'data') throw this.#malformed('an event of another protocol', data)
    this.#reason = reason || this.#reason
    this.isOver ||= event.type === 'message_stop'
  }

  /** Throws unless the endpoint said that the answer is complete: half an answer must not be judged as a whole one. */
  end(): ModelAnswer {
    if (!this.isFinished && !(this.isOver && this.#builder.hasOutput))
      throw new CompletionError(endedEarly(this.#target))
    const finish = finishOf(this.#reason)
    if (finish === 'interrupted' || finish === 'filtered') {
      throw new CompletionError(incompleteFinish(this.#target, this.#reason, finish))
    }
    return finish === 'length' ? { ...this.answer, isCut: true } : this.answer
  }

  #reported(complaint: Complaint): CompletionError {
    return new CompletionError(reportedFailure(this.#target, complaint, this.#builder.hasOutput))
  }

  #malformed(what: string, data: string): CompletionError {
    return new CompletionError(malformed(this.#target, what, readComplaint(data).said))
  }
}
