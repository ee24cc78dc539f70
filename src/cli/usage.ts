import { optionalText } from '../core/log/events.ts'
import type { SessionLog } from '../core/log/index.ts'
import { addCalls, type CallTotals, isCompaction, type LoggedCall, noCalls, oneCall } from '../core/usage/billed.ts'
import { choiceOption, type Command } from './command.ts'
import { type Damage, readHome } from './home-usage.ts'
import { sessionsRoot } from './home.ts'
import { readOwnCalls } from './own-calls.ts'
import { localDay, type Period, periodOf, within } from './period.ts'
import { warn, write, writeJson } from './terminal.ts'
import { type Grouping, GROUPINGS, LEFT_OUT, usageCsv, usageNotes, type UsageRow, usageTable } from './usage-report.ts'

const UNKNOWN = 'unknown'

const workspaceOf = ({ header }: SessionLog) => optionalText(header.cwd) ?? UNKNOWN

const KEYS: Record<Grouping, (log: SessionLog, call: LoggedCall) => string> = {
  day: (_, { time }) => (time > 0 ? localDay(time) : UNKNOWN),
  model: (_, { model }) => model || UNKNOWN,
  session: ({ header }) => header.id,
  workspace: workspaceOf,
}

const isSubagent = ({ header }: SessionLog) => header.origin === 'subagent'

function emptyRow(by: Grouping, key: string, log: SessionLog): UsageRow {
  const about = by === 'session' && { title: log.title ?? '', workspace: workspaceOf(log), subagent: isSubagent(log) }
  return { key, ...about, ...noCalls() }
}

const allTokens = ({ tokens }: CallTotals) => tokens.input + tokens.cached + tokens.output

async function tally(by: Grouping, period: Period) {
  const groups = new Map<string, UsageRow>()
  const [total, subagents, compactions] = [noCalls(), noCalls(), noCalls()]
  const damaged: Damage[] = []
  const onDamage = (damage: Damage) => void damaged.push(damage)

  function onCalls(log: SessionLog, calls: LoggedCall[]): void {
    for (const call of calls) {
      if (!within(period, call.time)) continue
      const counted = oneCall(call.tokens)
      addCalls(
        groups.getOrInsertComputed(KEYS[by](log, call), (key) => emptyRow(by, key, log)),
        counted,
      )
      addCalls(total, counted)
      if (isSubagent(log)) addCalls(subagents, counted)
      if (isCompaction(call.entry)) addCalls(compactions, counted)
    }
  }

  const logs = await readHome({ onCalls, onDamage })
  const rows = [...groups.values()].sort(
    (a, b) => (by === 'day' ? 0 : allTokens(b) - allTokens(a)) || (a.key < b.key ? -1 : 1),
  )
  return { logs, ...total, rows, ofWhich: { subagents, compactions }, apart: readOwnCalls(period, onDamage), damaged }
}

const isoTime = (time: number) => (Number.isFinite(time) ? new Date(time).toISOString() : null)

export const usage: Command = {
  summary: 'Total the tokens of all sessions under the dsh home',
  operands: [],
  options: {
    since: { type: 'string' },
    until: { type: 'string' },
    by: { type: 'string' },
    json: { type: 'boolean' },
    csv: { type: 'boolean' },
  },
  help: [
    ['--since WHEN', 'From this day (2027-01-31) or time on, or the last days (7d, with today) or hours (12h)'],
    ['--until WHEN', 'Up to the end of this day, or up to this time'],
    [`--by ${GROUPINGS.join('|')}`, 'What a row is (default: day, in local time)'],
    ['--json', 'Print JSON'],
    ['--csv', 'Print the rows as CSV, and the notes on standard error'],
  ],
  async run(_, flags) {
    if (flags.json && flags.csv) throw new Error('Choose --json or --csv, not both.')
    const by = choiceOption(flags, 'by', GROUPINGS) ?? 'day'
    const period = periodOf(flags)
    const report = await tally(by, period)
    for (const { path, message } of report.damaged) warn(`${path}: ${message}`)
    if (report.logs === 0 && report.damaged.length === 0) {
      warn(`There is no session under ${sessionsRoot()}. Set DSH_HOME if it is elsewhere.`)
    }
    if (flags.json) {
      return writeJson({ by, since: isoTime(period.since), until: isoTime(period.until), ...report, leftOut: LEFT_OUT })
    }
    if (!flags.csv) return write(`${[...usageTable(by, report.rows, report), '', ...usageNotes(report)].join('\n')}\n`)
    for (const note of usageNotes(report)) warn(note)
    return write(usageCsv(by, report.rows))
  },
}
