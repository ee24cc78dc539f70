// The bundle's own model calls, which no session log records.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { errorMessage } from '../core/error-message.ts'
import { addCalls, billedTokens, type CallTotals, noCalls, oneCall } from '../core/usage/billed.ts'
import { StoredSuggestionUsage, SUGGESTION_USAGE_FOLDER } from '../core/usage/suggestion-usage.ts'
import type { HomeListener } from './home-usage.ts'
import { dshHome } from './home.ts'
import { localDay, type Period, within } from './period.ts'

/** As much of a stored rerun as says what it used. A sample that failed has no answer. */
const RerunUsage = v.object({
  format: v.literal(1),
  createdAt: v.number(),
  sent: v.number(),
  samples: v.array(v.object({ answer: v.optional(v.object({ usage: v.optional(v.unknown()) })) })),
})

/** As much of a stored search of Why as says what it used. `calls` includes those that got no answer. */
const SearchUsage = v.object({
  format: v.literal(1),
  startedAt: v.number(),
  ledger: v.object({
    calls: v.number(),
    observations: v.array(v.object({ result: v.string() })),
    tokens: v.optional(v.object({ fresh: v.number(), cached: v.number(), output: v.number() })),
  }),
})

function searchCalls({ calls, observations, tokens }: v.InferOutput<typeof SearchUsage>['ledger']): CallTotals {
  if (!tokens) return { ...noCalls(), calls, unreported: calls }
  const unreported = calls - observations.filter(({ result }) => result !== 'failed').length
  return { calls, unreported, tokens: { input: tokens.fresh, cached: tokens.cached, output: tokens.output } }
}

export interface OwnCalls {
  /** `knownSince` is the day of the first call that was counted in this home. Earlier ones were never stored. */
  suggestions: CallTotals & { knownSince: string | null }
  /** With the searches of Why. */
  reruns: CallTotals
}

function* storedIn<Value>(
  name: string,
  schema: v.GenericSchema<unknown, Value>,
  onDamage: HomeListener['onDamage'],
): Generator<Value> {
  const folder = join(dshHome(), 'promptlab', name)
  for (const file of existsSync(folder) ? readdirSync(folder) : []) {
    if (!file.endsWith('.json')) continue
    const path = join(folder, file)
    try {
      yield v.parse(schema, JSON.parse(readFileSync(path, 'utf8')))
    } catch (error) {
      const isMalformed = v.isValiError(error) || error instanceof SyntaxError
      const cause = isMalformed ? 'The file is damaged, or from a later release' : errorMessage(error)
      onDamage({ path, message: `${cause}. It is left out.` })
    }
  }
}

export function readOwnCalls(period: Period, onDamage: HomeListener['onDamage']): OwnCalls {
  const [suggestions, reruns] = [noCalls(), noCalls()]
  let first = Infinity
  for (const { periods } of storedIn(SUGGESTION_USAGE_FOLDER, StoredSuggestionUsage, onDamage)) {
    for (const counts of periods) {
      first = Math.min(first, counts.start)
      if (within(period, counts.start)) addCalls(suggestions, counts)
    }
  }
  for (const { createdAt, sent, samples } of storedIn('reruns', RerunUsage, onDamage)) {
    if (!within(period, createdAt)) continue
    for (const { answer } of samples) addCalls(reruns, oneCall(billedTokens(answer?.usage)))
    // These were stopped, or tried again, before they gave a sample.
    const lost = Math.max(0, sent - samples.length)
    addCalls(reruns, { ...noCalls(), calls: lost, unreported: lost })
  }
  for (const { startedAt, ledger } of storedIn('searches', SearchUsage, onDamage)) {
    if (within(period, startedAt)) addCalls(reruns, searchCalls(ledger))
  }
  return { suggestions: { ...suggestions, knownSince: first < Infinity ? localDay(first) : null }, reruns }
}
