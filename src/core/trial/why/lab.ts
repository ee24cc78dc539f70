// Runs a search's experiments. The search is a pure function of the results that it gets, so a search
// that is given its stored observations retraces its steps for free, and pays only for what lies beyond them.
import type { Proportion } from '../statistics.ts'
import { addCounts, NO_CALLS } from './belief.ts'
import { type Drop, dropKey, type Held } from './drop.ts'

export const CALLS_AT_A_TIME = 4
/** After this many failures with no answer between them, the server is taken to be down. */
const FAILURES_IN_A_ROW = 8

/** One value for each call of a round. */
export const eachCall = <Value>(create: (call: number) => Value): Value[] =>
  Array.from({ length: CALLS_AT_A_TIME }, (_, call) => create(call))

export interface Observation {
  drop: Drop
  result: 'matched' | 'missed' | 'failed'
}

export interface Progress {
  phase: 'repeating' | 'narrowing' | 'confirming'
  /** For each piece, the probability that it is the next cause. */
  chances: Float64Array
}

export const startingProgress = (pieces: number): Progress => ({
  phase: 'repeating',
  chances: new Float64Array(pieces).fill(1 / pieces),
})

export interface LabOptions {
  pieces: Held[]
  /** Makes one model call. It rejects with a `Halt` if no more calls may be made. */
  experiment(drop: Drop): Promise<Observation['result']>
  /** Of an earlier run of the same search. New ones are appended as they come. */
  observations: Observation[]
  onObserved?(): void
  onProgress?(progress: Progress): void
}

/** Ends a search from wherever it has got to. */
export class Halt extends Error {
  readonly reason: 'cap' | 'stopped' | 'failed'

  constructor(reason: Halt['reason']) {
    super(reason)
    this.reason = reason
  }
}

export class Lab {
  readonly pieces: Held[]
  progress: Progress
  readonly #options: LabOptions
  /** Stored results that this run has not used yet. Each is used once, so a confirming call is never a searching one. */
  readonly #unused: Map<string, Observation[]>
  #failures = 0
  #isWarm = false

  constructor(options: LabOptions) {
    const { pieces, observations } = options
    const answered = observations.filter(({ result }) => result !== 'failed')
    this.pieces = pieces
    this.progress = startingProgress(pieces.length)
    this.#options = options
    this.#unused = Map.groupBy(answered, ({ drop }) => dropKey(drop))
  }

  report(progress: Progress): void {
    this.progress = progress
    this.#options.onProgress?.(progress)
  }

  /** One result for each experiment. If the search must halt, the calls under way are awaited and stored first. */
  async run(drops: Drop[]): Promise<Proportion[]> {
    const results = drops.map((drop) => this.#unused.get(dropKey(drop))?.shift()?.result)
    const fill = async (at: number) => void (results[at] ??= await this.#answer(drops[at]))
    // The first call goes alone. It warms the cache for the others, and a refusal is paid for once.
    if (!this.#isWarm && results.includes(undefined)) await fill(results.indexOf(undefined))
    const settled = await Promise.allSettled(drops.map((_, at) => fill(at)))
    const rejected = settled.find((each) => each.status === 'rejected')
    if (rejected) throw rejected.reason
    return results.map((result) => ({ matched: Number(result === 'matched'), answered: 1 }))
  }

  /** Runs each experiment equally often, in `CALLS_AT_A_TIME` calls, and gives a count for each. */
  async repeat(...drops: Drop[]): Promise<Proportion[]> {
    const results = await this.run(eachCall((call) => drops[call % drops.length]))
    return drops.map((_, at) => results.filter((_, call) => call % drops.length === at).reduce(addCounts, NO_CALLS))
  }

  /** A failed call says nothing about the outcome, so it is made again. */
  async #answer(drop: Drop): Promise<Observation['result']> {
    const { experiment, observations, onObserved } = this.#options
    for (;;) {
      if (this.#failures >= FAILURES_IN_A_ROW) throw new Halt('failed')
      const result = await experiment(drop)
      observations.push({ drop, result })
      onObserved?.()
      this.#failures = result === 'failed' ? this.#failures + 1 : 0
      if (result === 'failed') continue
      this.#isWarm = true
      return result
    }
  }
}
