// A search on a real request: its experiments are edits, sent through any of Rerun's senders.
import * as v from 'valibot'
import { tokensOf } from '../../request/parts.ts'
import { applyEdits } from '../apply-edits.ts'
import type { EditableRequest } from '../editable.ts'
import { meetsOutcome, type NamedOutcome } from '../outcome.ts'
import { Sampler, type Sender } from '../sampler.ts'
import { tokensSpent, type TrialSample } from '../tally.ts'
import { editsForDrop } from './drop-edits.ts'
import type { Drop } from './drop.ts'
import { CALLS_AT_A_TIME, Halt, type LabOptions, type Observation } from './lab.ts'
import { piecesOf, type RequestPiece } from './pieces.ts'
import { type SearchFinding, searchForCause } from './search.ts'

export interface Study {
  request: EditableRequest
  outcome: NamedOutcome
  pieces: RequestPiece[]
}

const Count = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

/** All that a search has paid for. It holds numbers of pieces and no text of the request. */
export const SearchLedger = v.object({
  observations: v.array(
    v.object({
      drop: v.object({ cut: Count, kept: v.array(Count), dropped: v.array(Count) }),
      result: v.picklist(['matched', 'missed', 'failed']),
    }),
  ),
  /** With retries, and with calls that were stopped. */
  calls: Count,
  /** Absent until an answer comes with a count. */
  tokens: v.optional(v.object({ fresh: Count, cached: Count, output: Count })),
  /** The message of the latest call that failed. */
  failure: v.optional(v.string()),
})
export type SearchLedger = v.InferOutput<typeof SearchLedger>

export const emptyLedger = (): SearchLedger => ({ observations: [], calls: 0 })

export function studyOf(request: EditableRequest, outcome: NamedOutcome): Study {
  const keptTool = outcome.kind === 'text' ? undefined : (outcome.tool ?? undefined)
  return { request, outcome, pieces: piecesOf(request, keptTool) }
}

export interface SearchEstimate {
  pieces: number
  /** For one cause: if the model always acts on it, and if it does four times in five. */
  calls: [steady: number, noisy: number]
  /** An estimate of the whole request. Most calls send only a prefix of it. */
  tokensPerCall: number
  /** If each of the larger number of calls sent the whole request. */
  inputTokens: number
}

/** Fitted to the benchmark's medians, beside which it prints them. */
export function expectedCalls(pieces: number): SearchEstimate['calls'] {
  const rounds = Math.ceil(Math.log(Math.max(1, pieces)) / Math.log(CALLS_AT_A_TIME + 1))
  return [28 + CALLS_AT_A_TIME * rounds, 32 + 10 * rounds]
}

export function estimateSearch({ request, pieces }: Study): SearchEstimate {
  const calls = expectedCalls(pieces.length)
  const tokensPerCall = tokensOf(request.parts)
  return { pieces: pieces.length, calls, tokensPerCall, inputTokens: calls[1] * tokensPerCall }
}

export interface StudyRun extends Pick<LabOptions, 'onObserved' | 'onProgress'> {
  send: Sender<EditableRequest>
  /** Of this run: calls that are already in the ledger do not count. */
  maxCalls: number
  signal: AbortSignal
}

function addTokens(ledger: SearchLedger, sample: TrialSample): void {
  const spent = tokensSpent([sample])
  if (!spent) return
  const { fresh = 0, cached = 0, output = 0 } = ledger.tokens ?? {}
  ledger.tokens = { fresh: fresh + spent.fresh, cached: cached + spent.cached, output: output + spent.output }
}

/** Goes on from `ledger`, and adds to it as calls are made. */
export function runStudy(
  { request, outcome, pieces }: Study,
  ledger: SearchLedger,
  run: StudyRun,
): Promise<SearchFinding> {
  const { send, maxCalls, signal, ...listeners } = run
  const counted: Sender<EditableRequest> = (edited, options) => {
    ledger.calls++
    return send(edited, options)
  }
  const sampler = new Sampler(counted, { maxCalls, signal, concurrency: CALLS_AT_A_TIME })

  async function experiment(drop: Drop): Promise<Observation['result']> {
    const sample = await sampler.sample(applyEdits(request, editsForDrop(request, pieces, drop)))
    if (!sample) throw new Halt(sampler.halt === 'refused' ? 'failed' : sampler.halt!)
    addTokens(ledger, sample)
    if (sample.answer) return meetsOutcome(sample.answer, outcome) ? 'matched' : 'missed'
    ledger.failure = sample.failure.message
    return 'failed'
  }
  return searchForCause({ pieces, experiment, observations: ledger.observations, ...listeners })
}

/** What `ledger` comes to, with no call. Where it does not reach a verdict, the search ends for `reason`. */
export function retraceStudy(
  { pieces }: Study,
  { observations }: SearchLedger,
  reason: Halt['reason'] = 'stopped',
): Promise<SearchFinding> {
  return searchForCause({ pieces, observations, experiment: () => Promise.reject(new Halt(reason)) })
}
