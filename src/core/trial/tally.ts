// Counts and groups the samples of a trial.
import type { AnsweredCall, ModelAnswer } from '../endpoint/answer.ts'
import { isRecord, parseJson } from '../json.ts'
import type { Failure } from '../log/index.ts'
import { meetsOutcome, type NamedOutcome } from './outcome.ts'
import type { Proportion } from './statistics.ts'

/** What one call came to, after any retries. */
export type TrialSample = { answer: ModelAnswer; failure?: undefined } | { failure: Failure; answer?: undefined }

export interface Tally extends Proportion {
  /** `answered` and `failed` together. */
  calls: number
  failed: number
}

/** As the provider counted them. `fresh` and `cached` are input. */
export interface TokensSpent {
  fresh: number
  cached: number
  output: number
}

export interface AnswerGroup {
  /** Equal for answers that did the same. */
  key: string
  answers: ModelAnswer[]
}

export const answersOf = (samples: readonly TrialSample[]): ModelAnswer[] =>
  samples.flatMap(({ answer }) => answer ?? [])

export function tallyOf(samples: readonly TrialSample[], outcome: NamedOutcome): Tally {
  const answers = answersOf(samples)
  const matched = answers.filter((answer) => meetsOutcome(answer, outcome)).length
  return { calls: samples.length, answered: answers.length, matched, failed: samples.length - answers.length }
}

/** Undefined if no answer came with a count. */
export function tokensSpent(samples: readonly TrialSample[]): TokensSpent | undefined {
  const usages = answersOf(samples).flatMap(({ usage }) => usage ?? [])
  if (usages.length === 0) return undefined
  const spent = { fresh: 0, cached: 0, output: 0 }
  for (const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } of usages) {
    spent.fresh += inputTokens + cacheWriteTokens
    spent.cached += cacheReadTokens
    spent.output += outputTokens
  }
  return spent
}

const withSortedKeys = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1))) : value

function describeCall({ name, arguments: text }: AnsweredCall): string {
  return `${name} ${JSON.stringify(parseJson(text || '{}'), withSortedKeys) ?? text}`
}

/** What an answer did: its tool calls, or else its text. Spacing and the order of JSON members make no difference. */
export const deedOf = ({ toolCalls, text }: ModelAnswer): string =>
  toolCalls.length > 0 ? toolCalls.map(describeCall).join('\n') : text.trim().replace(/\s+/g, ' ')

/** The largest group first. */
export function groupAnswers(samples: readonly TrialSample[]): AnswerGroup[] {
  const groups = [...Map.groupBy(answersOf(samples), deedOf)].map(([key, answers]) => ({ key, answers }))
  return groups.toSorted((a, b) => b.answers.length - a.answers.length)
}

/** Each distinct failure message, with how many calls ended in it. */
export function countFailures(samples: readonly TrialSample[]): { message: string; count: number }[] {
  const messages = samples.flatMap(({ failure }) => failure?.message ?? [])
  return [...Map.groupBy(messages, String)].map(([message, same]) => ({ message, count: same.length }))
}
