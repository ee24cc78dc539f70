// The token counts that providers reported. No estimate enters anything in this file.
import { isRecord } from '../json.ts'
import { optionalText } from '../log/events.ts'
import type { Entry, Marker, SessionLog } from '../log/index.ts'
import { wasSent } from '../request/attempts.ts'

export interface BilledTokens {
  /** The fresh input tokens: all that were not read from the cache. */
  input: number
  cached: number
  output: number
}

/** Some model calls, and their tokens. */
export interface CallTotals {
  calls: number
  /** How many of the calls have no count, as after a failure or a cancel. They add nothing to `tokens`. */
  unreported: number
  tokens: BilledTokens
}

/** One model call that a log records: an attempt, or the summary call of a compaction. */
export interface LoggedCall {
  entry: Entry
  /** In epoch milliseconds. 0 if the log has no clock. */
  time: number
  model: string
  tokens: BilledTokens | undefined
}

const countOf = (value: unknown): number => (Number.isFinite(value) && (value as number) > 0 ? (value as number) : 0)

/** A logged `Usage` as our three counts. The log reader does not check its members, so a bad one counts as 0. */
export function billedTokens(usage: unknown): BilledTokens | undefined {
  if (!isRecord(usage)) return undefined
  return {
    input: countOf(usage.inputTokens) + countOf(usage.cacheWriteTokens),
    cached: countOf(usage.cacheReadTokens),
    output: countOf(usage.outputTokens),
  }
}

export const noCalls = (): CallTotals => ({ calls: 0, unreported: 0, tokens: { input: 0, cached: 0, output: 0 } })

export const oneCall = (tokens: BilledTokens | undefined): CallTotals =>
  tokens ? { calls: 1, unreported: 0, tokens } : { ...noCalls(), calls: 1, unreported: 1 }

/** Adds `more` to `totals`, in place. */
export function addCalls(totals: CallTotals, more: CallTotals): CallTotals {
  totals.calls += more.calls
  totals.unreported += more.unreported
  totals.tokens.input += more.tokens.input
  totals.tokens.cached += more.tokens.cached
  totals.tokens.output += more.tokens.output
  return totals
}

export const sumCalls = (calls: LoggedCall[]): CallTotals =>
  calls.reduce((totals, { tokens }) => addCalls(totals, oneCall(tokens)), noCalls())

export const isCompaction = (entry: Entry): entry is Marker =>
  entry.kind === 'marker' && entry.type === 'compaction/summary'

/** The calls of a log in order, with those that it inherited. A request that dsh refused to send is no call. */
export function loggedCalls({ entries, header }: SessionLog): LoggedCall[] {
  const calls: LoggedCall[] = []
  function add(entry: Entry, model: unknown, usage: unknown): void {
    const time = entry.time || countOf(header.createdAt)
    calls.push({ entry, time, model: optionalText(model) ?? '', tokens: billedTokens(usage) })
  }
  for (const entry of entries) {
    if (isCompaction(entry)) add(entry, entry.data.model, entry.data.usage)
    else if (entry.kind === 'attempt' && wasSent(entry)) {
      add(entry, entry.header?.config.model ?? entry.message?.source.model, entry.usage)
    }
  }
  return calls
}

export interface SessionTotals {
  /** Every attempt. dsh's own footer gives the same sum. */
  steps: CallTotals
  /** The part of `steps` that a fork copied from its parent. */
  inherited: CallTotals
  /** The session's own summary calls, which are not in `steps`. */
  compactions: CallTotals
}

export function sessionTotals(log: SessionLog): SessionTotals {
  const calls = loggedCalls(log)
  const steps = calls.filter(({ entry }) => entry.kind === 'attempt')
  return {
    steps: sumCalls(steps),
    inherited: sumCalls(steps.filter(({ entry }) => entry.inherited)),
    compactions: sumCalls(calls.filter(({ entry }) => isCompaction(entry) && !entry.inherited)),
  }
}
