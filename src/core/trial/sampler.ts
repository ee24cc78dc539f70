import { setTimeout as sleep } from 'node:timers/promises'
import pLimit, { type LimitFunction } from 'p-limit'
import pRetry from 'p-retry'
import type { AnswerListener, ModelAnswer } from '../endpoint/answer.ts'
import { CompletionError } from '../endpoint/failure.ts'
import type { CallOptions } from '../endpoint/fetch-answer.ts'
import { errorMessage } from '../error-message.ts'
import type { Failure } from '../log/index.ts'
import type { TrialSample } from './tally.ts'

/** Makes one call, and does not retry it. It gives a whole answer, or throws a `CompletionError`. */
export type Sender<Request> = (request: Request, options: CallOptions) => Promise<ModelAnswer>

export interface SamplerOptions {
  /** The cap. Every call counts, a retry too. */
  maxCalls: number
  /** Ends the calls that are under way, and lets no other start. */
  signal: AbortSignal
  /** How many calls run at a time. */
  concurrency?: number
  /** The wait before the first retry. It doubles for each further one. */
  backoffMs?: number
}

/** Why a sampler makes no more calls. `refused`: a call failed in a way that every other would, as with a bad key. */
export type SamplerHalt = 'stopped' | 'cap' | 'refused'

const RETRIES = 3
/** A server that asks for a longer wait gets no retry. */
const MAX_RETRY_AFTER_MS = 60_000
const PASSING_FAULT = /^(RATE_LIMIT|SERVER|TIMEOUT|TRANSPORT|STREAM_CLOSED)$/
const LASTING_FAULT = /^(AUTH|QUOTA|(MISSING|INVALID)_CREDENTIAL|NO_ADAPTER|HOST_CHANGED|HTTP_(3\d\d|40[345]))$/

const failureOf = (error: unknown): Failure =>
  error instanceof CompletionError ? error.failure : { code: 'UNKNOWN', message: errorMessage(error) }

/** Sends requests a few at a time, retries faults that may pass, and never makes more calls than its cap. */
export class Sampler<Request> {
  /** Calls made so far, with retries. */
  sent = 0
  #hasAnswer = false
  #isRefused = false
  readonly #send: Sender<Request>
  readonly #options: SamplerOptions
  readonly #limit: LimitFunction

  constructor(send: Sender<Request>, options: SamplerOptions) {
    this.#send = send
    this.#options = options
    this.#limit = pLimit(options.concurrency ?? 4)
  }

  get halt(): SamplerHalt | undefined {
    if (this.#options.signal.aborted) return 'stopped'
    if (this.#isRefused) return 'refused'
    return this.sent >= this.#options.maxCalls ? 'cap' : undefined
  }

  /** Never rejects. Undefined if the call was not made or was stopped, and `halt` then says why. */
  sample(request: Request, onProgress?: AnswerListener): Promise<TrialSample | undefined> {
    return this.#limit(() => (this.halt ? undefined : this.#sampleNow(request, onProgress)))
  }

  async #sampleNow(request: Request, onProgress?: AnswerListener): Promise<TrialSample | undefined> {
    const { signal, backoffMs = 500 } = this.#options
    let sample: TrialSample | undefined
    const call = async () => {
      // Other calls may have used up the cap during the wait. The last failure then stands.
      if (this.halt) return
      this.sent++
      sample = { answer: await this.#send(request, { signal, onProgress }) }
      this.#hasAnswer = true
    }
    await pRetry(call, {
      retries: RETRIES,
      minTimeout: backoffMs,
      randomize: true,
      signal,
      onFailedAttempt: ({ error }) => void (sample = { failure: failureOf(error) }),
      shouldRetry: ({ error }) => this.#waitForRetry(failureOf(error)),
    }).catch(() => {})
    if (sample?.failure && this.#isLasting(sample.failure)) this.#isRefused = true
    return sample
  }

  /** A server that has never been reached is taken to be down. */
  #isLasting({ code }: Failure): boolean {
    return LASTING_FAULT.test(code) || (code === 'TRANSPORT' && !this.#hasAnswer)
  }

  /** Whether to retry, once the wait that the server asked for is over. */
  async #waitForRetry({ code, providerRetryAfterMs = 0 }: Failure): Promise<boolean> {
    if (this.halt || !PASSING_FAULT.test(code) || providerRetryAfterMs > MAX_RETRY_AFTER_MS) return false
    return sleep(providerRetryAfterMs, true, { signal: this.#options.signal })
  }
}
