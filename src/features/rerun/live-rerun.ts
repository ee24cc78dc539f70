import type { ModelAnswer } from '../../core/endpoint/answer.ts'
import { errorMessage } from '../../core/error-message.ts'
import { tail } from '../../core/text.ts'
import { MAX_CALLS } from '../../core/trial/limits.ts'
import { runTrial, type TrialCall } from '../../core/trial/run-trial.ts'
import { Sampler } from '../../core/trial/sampler.ts'
import type { TrialSample } from '../../core/trial/tally.ts'
import type { RerunLine } from './routes.ts'
import type { Sendable } from './senders.ts'
import type { StoredRerun } from './store.ts'

const TAIL_LENGTH = 240

/** What the model is writing now: a tool call, its text, or its reasoning. */
function latestText({ reasoning, text, toolCalls }: ModelAnswer): string {
  const call = toolCalls.at(-1)
  return tail(call ? `${call.name} ${call.arguments}` : text || reasoning, TAIL_LENGTH)
}

/** A rerun while its calls are made. Each sample is stored as it comes, so that a crash loses only those under way. */
export class LiveRerun {
  /** Changed in place. */
  readonly record: StoredRerun
  isRunning = true
  /** Rises with every change that a page shows. */
  revision = 0
  readonly listeners = new Set<() => void>()
  /** Settles when the last sample is stored. Never rejects. */
  readonly ended: Promise<void>
  readonly #stopped = new AbortController()
  readonly #arriving = new Map<TrialCall, ModelAnswer>()
  readonly #store: (record: StoredRerun) => Promise<void>
  #saving = Promise.resolve()
  #isSaveDue = false
  #unsaved: string | undefined

  constructor(record: StoredRerun, variants: Sendable[], calls: number, store: (record: StoredRerun) => Promise<void>) {
    this.record = record
    this.#store = store
    this.ended = this.#run(variants, calls)
  }

  stop(): Promise<void> {
    this.#stopped.abort()
    return this.ended
  }

  /** For a page that has the first `from` samples. */
  line(from: number): RerunLine {
    const { planned, sent, halt, samples } = this.record
    const arriving = [...this.#arriving].map(([{ variant }, answer]) => ({ variant, text: latestText(answer) }))
    const state = { isRunning: this.isRunning, planned, sent, halt }
    return { ...state, from, samples: samples.slice(from), arriving, unsaved: this.#unsaved }
  }

  async #run(variants: Sendable[], calls: number): Promise<void> {
    const { record } = this
    const limits = { maxCalls: MAX_CALLS - record.sent, signal: this.#stopped.signal }
    const sampler = new Sampler<Sendable>((variant, options) => {
      record.sent++
      return variant.send(options)
    }, limits)
    const { halt } = await runTrial(sampler, variants, calls, {
      onProgress: (call, answer) => {
        this.#arriving.set(call, answer)
        this.#changed()
      },
      onSettled: (call, sample) => this.#settle(call, sample),
    })
    record.halt = halt
    await this.#save()
    this.isRunning = false
    this.#changed()
  }

  #settle(call: TrialCall, sample: TrialSample | undefined): void {
    this.#arriving.delete(call)
    if (sample) {
      this.record.samples.push({ ...sample, variant: call.variant })
      void this.#save()
    }
    this.#changed()
  }

  /** Samples that come during one write share the next. */
  #save(): Promise<void> {
    if (this.#isSaveDue) return this.#saving
    this.#isSaveDue = true
    return (this.#saving = this.#saving.then(async () => {
      this.#isSaveDue = false
      this.#unsaved = await this.#store(this.record).then(() => undefined, errorMessage)
    }))
  }

  #changed(): void {
    this.revision++
    for (const listener of this.listeners) listener()
  }
}
