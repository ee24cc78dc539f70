import { existsSync, statSync } from 'node:fs'
import type { SessionLog } from '../core/log/index.ts'
import { formatAttempt, formatDuration, formatNumber } from '../core/timeline/format.ts'
import { record } from '../core/timeline/recorder.ts'
import { countDeltas, ratesOf, type Totals, totalsOf } from '../core/timeline/stats.ts'
import type { Tape, TapeAttempt } from '../core/timeline/tape.ts'
import { type BilledTokens, billedTokens, loggedCalls, sessionTotals, sumCalls } from '../core/usage/billed.ts'
import { formatCount } from '../core/usage/format.ts'
import type { Command } from './command.ts'
import { CLOCKLESS } from './labels.ts'
import { openLog } from './open-log.ts'
import { storedSubagents } from './subagent-logs.ts'
import { oneLine, totalledTable, warn, write, writeJson } from './terminal.ts'
import { describeCalls } from './usage-report.ts'

const HEADINGS = ['Step', 'Outcome', 'First token', 'Deltas', 'Deltas/s', 'Tokens/s', 'Longest stall', 'In tools']

/** Gives the billed tokens of any of the tape's attempts, or null for one that has no count. */
function tokensByAttempt({ attempts }: SessionLog): (each: TapeAttempt) => BilledTokens | null {
  const usages = new Map(attempts.map((each) => [formatAttempt(each), each.usage]))
  return (each) => billedTokens(usages.get(formatAttempt(each))) ?? null
}

function tokensJson(log: SessionLog) {
  const { steps, inherited, compactions } = sessionTotals(log)
  return { tokens: steps.tokens, inheritedTokens: inherited.tokens, compactionTokens: compactions.tokens }
}

const tokenCells = (tokens: BilledTokens | null): string[] =>
  tokens ? [tokens.input, tokens.cached, tokens.output].map(formatCount) : Array(3).fill(formatNumber(null))

function tokenLines(log: SessionLog, tape: Tape, subagents: SessionLog[]): string[] {
  const { steps, inherited, compactions } = sessionTotals(log)
  const tokensOf = tokensByAttempt(log)
  const cells = tape.takes.map((each) => [formatAttempt(each), ...tokenCells(tokensOf(each))])
  return [
    ...totalledTable(
      [['Step', 'Input', 'Cached', 'Output'], ...cells, ['Total', ...tokenCells(steps.tokens)]],
      [1, 2, 3],
    ),
    '',
    'Tokens are as the provider reported them. Input is the fresh tokens, without the cached ones.',
    ...(inherited.calls > 0 ? [`Of those, inherited from the parent: ${describeCalls(inherited)}.`] : []),
    ...(compactions.calls > 0 ? [`Apart, compaction summaries: ${describeCalls(compactions)}.`] : []),
    ...subagents.map((child) => `Apart, subagent ${oneLine(child.header.id)}: ${describeCalls(ownTotals(child))}.`),
  ]
}

/** A subagent may start as a fork, and what it inherited is in its parent's total already. */
const ownTotals = (log: SessionLog) => sumCalls(loggedCalls(log).filter(({ entry }) => !entry.inherited))

/** A zip holds the logs of its subagents. For a session's id or folder, they are in the dsh home. */
async function subagentsOf(name: string, log: SessionLog): Promise<SessionLog[]> {
  const isFile = name === '-' || (existsSync(name) && !statSync(name).isDirectory())
  return isFile ? log.subagents : storedSubagents(log.header.id)
}

function stepJson(each: TapeAttempt, { info }: Tape) {
  const { turn, step, attempt, outcome, model, deltas, outputTokens, firstTokenMs, streamMs } = each
  const timed = (ms: number) => (info.clockless && ms === 0 ? null : ms)
  const timings = {
    firstTokenMs,
    streamMs,
    ...ratesOf([each]),
    longestStallMs: timed(each.stallMs),
    toolMs: timed(each.toolMs),
  }
  return { turn, step, attempt, outcome, model, deltas, outputTokens, ...timings }
}

export function totalsJson({ stalls, ...totals }: Totals) {
  return {
    ...totals,
    longestStalls: stalls.map(({ turn, step, attempt, stallMs }) => ({ turn, step, attempt, ms: stallMs })),
  }
}

function lines(tape: Tape, totals: Totals): string[] {
  const cells = (
    row: Pick<Totals, 'firstTokenMs' | 'deltas' | 'deltasPerSecond' | 'tokensPerSecond' | 'toolMs'>,
    stallMs = 0,
  ) => [
    formatDuration(row.firstTokenMs),
    String(countDeltas(row.deltas)),
    formatNumber(row.deltasPerSecond),
    formatNumber(row.tokensPerSecond),
    formatDuration(stallMs || null),
    formatDuration(row.toolMs || null),
  ]
  const steps = tape.takes.map((each) => [
    formatAttempt(each),
    each.outcome,
    ...cells({ ...each, ...ratesOf([each]) }, each.stallMs),
  ])
  const rows = totalledTable(
    [HEADINGS, ...steps, ['Total', '', ...cells(totals, totals.stalls[0]?.stallMs)]],
    [2, 3, 4, 5, 6, 7],
  )
  const { text, reasoning, tools } = totals.deltas
  const stalls = totals.stalls.map((each) => `${formatDuration(each.stallMs)} in ${formatAttempt(each)}`)
  return [
    ...rows,
    '',
    `Turns: ${totals.turns}. Duration: ${formatDuration(totals.durationMs)}, in its own turns. The total's first token is the median.`,
    `Deltas: ${text} text, ${reasoning} reasoning, ${tools} tool arguments.`,
    ...(stalls.length > 0 ? [`Longest stalls: ${stalls.join(', ')}.`] : []),
  ]
}

export const stats: Command = {
  summary: 'Show the timings and tokens of each step, and in total',
  operands: ['LOG'],
  options: { json: { type: 'boolean' } },
  help: [['--json', 'Print JSON; durations are milliseconds']],
  async run([name], flags) {
    const log = await openLog(name)
    const tape = record(log)
    const totals = totalsOf(tape)
    const children = await subagentsOf(name, log)
    if (!flags.json) {
      if (tape.info.clockless) warn(`${CLOCKLESS}, so some timings are missing.`)
      return write(`${[...lines(tape, totals), '', ...tokenLines(log, tape, children)].join('\n')}\n`)
    }
    const { id, title, clockless, tornAtLine } = tape.info
    const subagents = children.map((child) => ({
      id: child.header.id,
      ...totalsJson(totalsOf(record(child))),
      ...tokensJson(child),
    }))
    const tokensOf = tokensByAttempt(log)
    const steps = tape.takes.map((each) => ({ ...stepJson(each, tape), tokens: tokensOf(each) }))
    return writeJson({
      id,
      title,
      logFormat: log.header.version,
      clockless,
      tornAtLine,
      ...totalsJson(totals),
      ...tokensJson(log),
      steps,
      subagents,
    })
  },
}
