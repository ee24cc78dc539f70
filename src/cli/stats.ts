import { formatAttempt, formatDuration, formatNumber } from '../core/timeline/format.ts'
import { record } from '../core/timeline/recorder.ts'
import { countDeltas, ratesOf, type Totals, totalsOf } from '../core/timeline/stats.ts'
import type { Tape, TapeAttempt } from '../core/timeline/tape.ts'
import type { Command } from './command.ts'
import { CLOCKLESS } from './labels.ts'
import { openLog } from './open-log.ts'
import { paint, table, warn, write, writeJson } from './terminal.ts'

const HEADINGS = ['Step', 'Outcome', 'First token', 'Deltas', 'Deltas/s', 'Tokens/s', 'Longest stall', 'In tools']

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
  const rows = table(
    [HEADINGS, ...steps, ['Total', '', ...cells(totals, totals.stalls[0]?.stallMs)]],
    [2, 3, 4, 5, 6, 7],
  )
  const { text, reasoning, tools } = totals.deltas
  const stalls = totals.stalls.map((each) => `${formatDuration(each.stallMs)} in ${formatAttempt(each)}`)
  return [
    ...rows.map((row, at) => (at === 0 || at === rows.length - 1 ? paint('bold', row) : row)),
    '',
    `Turns: ${totals.turns}. Duration: ${formatDuration(totals.durationMs)}, in its own turns. The total's first token is the median.`,
    `Deltas: ${text} text, ${reasoning} reasoning, ${tools} tool arguments.`,
    ...(stalls.length > 0 ? [`Longest stalls: ${stalls.join(', ')}.`] : []),
  ]
}

export const stats: Command = {
  summary: 'Show the timings of each step, and in total',
  operands: ['LOG'],
  options: { json: { type: 'boolean' } },
  help: [['--json', 'Print JSON; durations are milliseconds']],
  async run([name], flags) {
    const log = await openLog(name)
    const tape = record(log)
    const totals = totalsOf(tape)
    if (!flags.json) {
      if (tape.info.clockless) warn(`${CLOCKLESS}, so some timings are missing.`)
      return write(`${lines(tape, totals).join('\n')}\n`)
    }
    const { id, title, clockless, tornAtLine } = tape.info
    const subagents = log.subagents.map((child) => ({ id: child.header.id, ...totalsJson(totalsOf(record(child))) }))
    const steps = tape.takes.map((each) => stepJson(each, tape))
    return writeJson({
      id,
      title,
      logFormat: log.header.version,
      clockless,
      tornAtLine,
      ...totalsJson(totals),
      steps,
      subagents,
    })
  },
}
