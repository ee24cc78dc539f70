import { EventEmitter, on } from 'node:events'
import type { CompletionBody } from '../../core/endpoint/body.ts'
import { CompletionError } from '../../core/endpoint/failure.ts'
import { replyFactsOf } from '../../core/endpoint/reply-facts.ts'
import { streamCompletion } from '../../core/endpoint/stream.ts'
import type { Target } from '../../core/endpoint/target.ts'
import { errorMessage } from '../../core/error-message.ts'
import type { Failure } from '../../core/log/index.ts'
import type { SampleFacts } from '../../core/request/playground/record.ts'
import { TokenTable } from '../../core/tokens/table.ts'
import { createChanges } from './changes.ts'
import { joinDeltas } from './delta-joiner.ts'

export interface Sample {
  table: TokenTable
  facts: SampleFacts
  failure?: Failure
  /** When the sample last got a token, or else when it was requested, by `performance.now()`. */
  heardAt: number
}

/** One attempt at a run: an upstream request for each sample, all at once. */
export class LiveRun {
  readonly requestId: string | undefined
  readonly samples: Sample[]
  readonly #stop = new AbortController()
  readonly #onChange: () => void

  constructor(requestId: string | undefined, sampleCount: number, onChange: () => void) {
    this.requestId = requestId
    this.samples = Array.from({ length: sampleCount }, () => ({
      table: new TokenTable(),
      facts: { end: 'streaming', tokenCount: 0 },
      heardAt: performance.now(),
    }))
    this.#onChange = onChange
  }

  get hasFailed(): boolean {
    return this.samples.every(({ failure }) => failure)
  }

  /** How long the sample that has waited longest has been without a token. */
  get silenceMs(): number {
    const now = performance.now()
    return Math.max(0, ...this.samples.map(({ facts, heardAt }) => (facts.end === 'streaming' ? now - heardAt : 0)))
  }

  /** Closes the upstream requests. The samples keep what they have, and end as `stopped`. */
  stop(): void {
    this.#stop.abort()
  }

  /** Yields each sample's text as it arrives, and returns when all have ended. A sample's failure is left on it. */
  async *stream(
    target: Target,
    body: CompletionBody,
    cancel?: AbortSignal,
  ): AsyncGenerator<[index: number, text: string]> {
    const signal = AbortSignal.any(cancel ? [this.#stop.signal, cancel] : [this.#stop.signal])
    const arrivals = new EventEmitter()
    const texts = on(arrivals, 'text', { close: ['end'] }) as AsyncIterable<[number, string]>
    const joiner = joinDeltas((index, text) => arrivals.emit('text', index, text))
    const draws = this.samples.map((sample, index) =>
      this.#draw(sample, target, body, signal, (text) => joiner.add(index, text)),
    )
    void Promise.all(draws).then(() => {
      joiner.end()
      arrivals.emit('end')
    })
    try {
      yield* texts
    } finally {
      this.stop()
    }
  }

  async #draw(
    sample: Sample,
    target: Target,
    body: CompletionBody,
    signal: AbortSignal,
    onText: (text: string) => void,
  ): Promise<void> {
    const { table, facts } = sample
    const started = performance.now()
    try {
      for await (const event of streamCompletion(target, body, signal)) {
        Object.assign(facts, replyFactsOf(event))
        if (event.kind === 'end') {
          Object.assign(facts, { end: event.reason }, event.usage && { usage: event.usage })
          break
        }
        table.append(event.text, event.tokens)
        facts.tokenCount = table.count
        sample.heardAt = performance.now()
        facts.lastTokenMs = Math.round(sample.heardAt - started)
        facts.firstTokenMs ??= facts.lastTokenMs
        if (event.text) onText(event.text)
        this.#onChange()
      }
    } catch (error) {
      facts.end = signal.aborted ? 'stopped' : 'failed'
      if (!signal.aborted) {
        sample.failure =
          error instanceof CompletionError ? error.failure : { code: 'UNKNOWN', message: errorMessage(error) }
        facts.error = sample.failure.message
      }
    }
    const mean = table.meanLogprob()
    // Adding 0 turns -0, which dsh refuses to log, into 0.
    if (Number.isFinite(mean)) facts.meanLogprob = Math.round(mean * 1000) / 1000 + 0
    this.#onChange()
  }
}

/** By session id. Held by the module, so that a run can still be watched and stopped after a config edit. */
export const liveRuns = new Map<string, LiveRun>()

/** Emits whenever a session's live run gets a token, or one of its samples ends. */
export const liveChanges = createChanges()
