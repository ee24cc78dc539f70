// `promptlab usage` as a table and as CSV.
import type { CallTotals } from '../core/usage/billed.ts'
import { formatCount, formatShare } from '../core/usage/format.ts'
import type { Damage } from './home-usage.ts'
import type { OwnCalls } from './own-calls.ts'
import { oneLine, totalledTable } from './terminal.ts'

export const GROUPINGS = ['day', 'model', 'session', 'workspace'] as const
export type Grouping = (typeof GROUPINGS)[number]

export interface UsageRow extends CallTotals {
  /** The day, the model, the session's id or the workspace's path. */
  key: string
  /** These three are given for a session. */
  title?: string
  workspace?: string
  subagent?: boolean
}

interface UsageReport extends CallTotals {
  ofWhich: Record<'subagents' | 'compactions', CallTotals>
  apart: OwnCalls
  damaged: Damage[]
}

export const LEFT_OUT = [
  'session titles',
  "calls that a tool or another plugin makes itself, such as a web search's",
  'deleted sessions and reruns',
  'reruns, searches and checks from the command line',
]

const callCount = (calls: number) => `${formatCount(calls)} ${calls === 1 ? 'call' : 'calls'}`

/** Such as `2 calls, 1,200 input, 800 cached, 40 output`. */
export function describeCalls({ calls, unreported, tokens }: CallTotals): string {
  const counts = Object.entries(tokens).map(([name, count]) => `${formatCount(count)} ${name}`)
  const missing = unreported > 0 ? ` (${formatCount(unreported)} without a count)` : ''
  return calls === 0 ? 'no call' : [callCount(calls) + missing, ...counts].join(', ')
}

export function usageTable(by: Grouping, rows: UsageRow[], total: CallTotals): string[] {
  const figures = ({ calls, tokens: { input, cached, output } }: CallTotals) => [
    ...[calls, input, cached, output].map(formatCount),
    formatShare(cached, input + cached),
  ]
  const titleOf = ({ title = '', subagent }: UsageRow) => oneLine(subagent ? `(subagent) ${title}` : title)
  const heading = by[0].toUpperCase() + by.slice(1)
  return totalledTable(
    [
      [heading, 'Calls', 'Input', 'Cached', 'Output', 'Cache hits', by === 'session' ? 'Title' : ''],
      ...rows.map((row) => [oneLine(row.key), ...figures(row), titleOf(row)]),
      ['Total', ...figures(total), ''],
    ],
    [1, 2, 3, 4, 5],
  )
}

export function usageNotes({ unreported, ofWhich, apart, damaged }: UsageReport): string[] {
  const { knownSince } = apart.suggestions
  const notes = [
    'Tokens are as the providers reported them. Input is the fresh tokens, without the cached ones.',
    ofWhich.subagents.calls > 0 && `In the total, subagents: ${describeCalls(ofWhich.subagents)}.`,
    ofWhich.compactions.calls > 0 && `In the total, compaction summaries: ${describeCalls(ofWhich.compactions)}.`,
    unreported > 0 &&
      `No tokens were reported for ${callCount(unreported)} in the total, as after a failure or a cancel.`,
    knownSince
      ? `Apart, suggestions: ${describeCalls(apart.suggestions)}. They are known from ${knownSince} on.`
      : 'Apart, suggestions: none has been counted in this home.',
    `Apart, reruns and searches: ${describeCalls(apart.reruns)}.`,
    `Left out, as no log records them: ${LEFT_OUT.join('; ')}.`,
    damaged.length > 0 && `Damaged files, each named on standard error: ${damaged.length}.`,
  ]
  return notes.filter((note) => note !== false)
}

/** A spreadsheet runs a cell that starts like a formula, so such a text gets an apostrophe in front. */
function csvCell(value: string | number | boolean | undefined): string {
  if (typeof value !== 'string') return String(value)
  const text = oneLine(value).replace(/^(?=\s*[=+\-@＝＋－＠])/, "'")
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text
}

/** It has no row for the total, so a column's sum is right. */
export function usageCsv(by: Grouping, rows: UsageRow[]): string {
  const more = by === 'session' ? (['title', 'workspace', 'subagent'] as const) : []
  const lines = rows.map((row) => {
    const { input, cached, output } = row.tokens
    return [row.key, row.calls, input, cached, output, row.unreported, ...more.map((name) => row[name])]
  })
  const heading = [by, 'calls', 'input', 'cached', 'output', 'unreported', ...more]
  return [heading, ...lines].map((cells) => `${cells.map(csvCell).join(',')}\n`).join('')
}
