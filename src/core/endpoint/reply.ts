import { parseJson } from '../json.ts'
import type { Usage } from '../log/index.ts'
import { Allowance, type Delta } from './allowance.ts'
import type { CompletionBody } from './body.ts'
import { type CompletionChunk, readChunk } from './chunk.ts'
import { type Complaint, findComplaint, readComplaint } from './complaint.ts'
import { endedEarly, incompleteFinish, malformed, reportedFailure } from './diagnose.ts'
import { CompletionError } from './failure.ts'
import { DONE, type EventFrame } from './frames.ts'
import { LogprobReader } from './logprobs.ts'
import { quote, type Target } from './target.ts'

export type CompletionEvent =
  /** `text` may be empty while `tokens` is not, and the reverse: `TokenTable` lines them up. */
  | ({ kind: 'text'; model?: string } & Delta)
  | {
      kind: 'end'
      reason: 'stop' | 'length'
      usage?: Usage
      /** The model that answered, as the endpoint names it. */
      model?: string
      /** A finish reason that we do not know. Empty if the endpoint ended its reply without one. */
      unknownReason?: string
      /** The endpoint wrote past `max_tokens`, and was cut off. */
      overran?: true
    }

/** Only `interrupted` and `filtered` mean that the text is incomplete. */
type Finish = 'stop' | 'length' | 'interrupted' | 'filtered'

/** Finish reasons in lower case, without `_` and `-`. */
const REASONS: [Finish, RegExp][] = [
  ['stop', /^(?:stop|stop(?:sequence|string|word)(?:found)?|eos|eostoken|eosfound|endturn|endoftext|completed?)$/],
  ['length', /^(?:(?:max|model)?length|max(?:new|output|predicted)?tokens(?:reached)?|(?:token)?limit)$/],
  ['interrupted', /^(?:insufficientsystemresource|abort(?:ed)?|cancell?ed|error|failed|timeout)$/],
  ['filtered', /^(?:contentfilter(?:ed)?|safety)$/],
]

/** Undefined for a reason that we do not know. */
export function finishOf(reason: string): Finish | undefined {
  const name = reason.toLowerCase().replaceAll(/[_-]/g, '')
  return REASONS.find(([, pattern]) => pattern.test(name))?.[0]
}

const CONNECTION_FAULTS = ['TRANSPORT', 'TIMEOUT']

/** Follows the frames of one 200 reply, and decides how it ended. */
export class Reply {
  /** Nothing more is to be read. */
  isOver = false
  /** Text has followed a finish reason, so this server's reasons do not mark its last chunk. */
  #writesOn = false
  #hasText = false
  #hasChoices = false
  #firstData = ''
  #reason = ''
  #model = ''
  #usage: Usage | undefined
  readonly #target: Target
  readonly #askedModel: string
  readonly #allowance: Allowance
  readonly #logprobs = new LogprobReader()

  constructor(target: Target, body: CompletionBody) {
    this.#target = target
    this.#askedModel = body.model
    this.#allowance = new Allowance(body.max_tokens)
  }

  /**
   * Whether the text is complete in spite of an error, so that a retry would only pay for it again. If no finish reason
   * came, that is so only when the connection failed after all the tokens that were asked for.
   */
  survives({ code }: CompletionError): boolean {
    if (code === 'ABORTED') return false
    if (this.#reason !== '') return this.#hasText || CONNECTION_FAULTS.includes(code)
    return this.#allowance.isUsedUp && CONNECTION_FAULTS.includes(code)
  }

  /** The text is complete: at most the token counts are still to come. */
  get isClosing(): boolean {
    return this.#reason !== '' && !this.#writesOn
  }

  /** Reads one frame and yields its text. If the frame ends the reply badly, it then throws a `CompletionError`. */
  *read({ kind, data }: EventFrame, contentType: string): Generator<CompletionEvent> {
    if (data === DONE) return void (this.isOver = true)
    if (kind === 'error') throw this.#reported(readComplaint(data))
    if (kind === 'oversized') throw this.#malformed('an event of more than 16 MiB')
    if (kind === 'foreign')
      throw this.#malformed(`${quote(contentType, this.#target)} instead of an event stream`, data)
    const payload = parseJson(data)
    const chunk = readChunk(payload, this.#logprobs)
    if (kind === 'aside' && !chunk?.hasChoices) return
    this.#firstData ||= data
    if (chunk) yield* this.#readText(chunk)
    const complaint = findComplaint(payload)
    if (complaint) throw this.#reported(complaint)
    if (!chunk) throw this.#malformed('an event that is no completion chunk', data)
    this.#readReason(chunk.finishReason)
  }

  /** The last event. Throws unless the endpoint said, one way or another, that the text is complete. */
  end(): CompletionEvent {
    const facts = { ...(this.#usage && { usage: this.#usage }), ...this.#served() }
    if (this.#allowance.isExceeded) return { kind: 'end', reason: 'length', ...facts, overran: true }
    const finish = finishOf(this.#reason)
    if (finish === 'stop' || finish === 'length') return { kind: 'end', reason: finish, ...facts }
    if (!this.#reason && !this.#allowance.isUsedUp && !(this.isOver && this.#hasText)) {
      if (this.#hasChoices || !this.#firstData) throw new CompletionError(endedEarly(this.#target))
      throw this.#malformed('a reply that holds no completion', this.#firstData)
    }
    const reason = this.#allowance.isUsedUp ? 'length' : 'stop'
    return { kind: 'end', reason, ...facts, unknownReason: quote(this.#reason, this.#target) }
  }

  *#readText(chunk: CompletionChunk): Generator<CompletionEvent> {
    // A gateway may echo the model name that it was asked for until its provider answers, so a later name replaces that
    // one.
    if (chunk.model && (!this.#model || this.#model === this.#askedModel)) {
      this.#model = chunk.model === this.#askedModel ? chunk.model : quote(chunk.model, this.#target)
    }
    this.#usage = chunk.usage ?? this.#usage
    this.#hasChoices ||= chunk.hasChoices
    this.#hasText ||= chunk.text !== ''
    this.#writesOn ||= chunk.text !== '' && this.#reason !== ''
    const delta = this.#allowance.admit(chunk)
    this.isOver = this.#allowance.isExceeded
    if (delta.text || delta.tokens.length > 0) yield { kind: 'text', ...delta, ...this.#served() }
  }

  #readReason(reason: string): void {
    if (!reason) return
    const finish = finishOf(reason)
    if (finish === 'interrupted' || finish === 'filtered') {
      throw new CompletionError(incompleteFinish(this.#target, reason, finish))
    }
    this.#reason = reason
  }

  #served(): { model?: string } {
    return this.#model ? { model: this.#model } : {}
  }

  #reported(complaint: Complaint): CompletionError {
    return new CompletionError(reportedFailure(this.#target, complaint, this.#hasText))
  }

  #malformed(what: string, data = ''): CompletionError {
    return new CompletionError(malformed(this.#target, what, readComplaint(data).said))
  }
}
