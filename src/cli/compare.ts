import { type Cause, causeOfParting } from '../frame/difference.ts'
import { compareTapes, partingTakes, type Difference, type Side } from '../theater/compare.ts'
import { characterNumber, formatDuration, formatNumber, formatTake } from '../theater/format.ts'
import { record } from '../theater/recorder.ts'
import { countDeltas, totalsOf, type Totals } from '../theater/stats.ts'
import type { Tape } from '../theater/tape.ts'
import { wordDiff, type DiffPart } from '../theater/word-diff.ts'
import type { Command } from './command.ts'
import { labelOf } from './labels.ts'
import { openLog } from './open-log.ts'
import { totalsJson } from './stats.ts'
import { oneLine, paint, safe, table, write, writeJson } from './terminal.ts'

const EXCERPT_CHARACTERS = 80

function sideJson(tape: Tape, side: Side | null) {
  if (!side) return null
  const { kind, name, text, turn, take, index } = tape.cues[side.cue]
  const {
    step = null,
    attempt = null,
    outcome = null,
  } = (index >= 0 || kind === 'result' ? tape.takes[take] : undefined) ?? {}
  const excerpt = text.slice(side.offset, side.offset + EXCERPT_CHARACTERS)
  return {
    turn,
    step,
    attempt,
    outcome,
    kind,
    name,
    offset: side.offset,
    timeMs: tape.beats.times[side.beat],
    text: excerpt,
  }
}

function sideLine(tape: Tape, side: Side | null): string {
  if (!side) return 'has ended'
  const cue = tape.cues[side.cue]
  const place = cue.kind === 'prompt' || cue.take < 0 ? `turn ${cue.turn}` : `step ${formatTake(tape.takes[cue.take])}`
  return `${place}, ${labelOf(cue)}, character ${characterNumber(cue.text, side.offset)}`
}

function diffText({ side, text }: DiffPart): string {
  if (side === 'both') return safe(text)
  return side === 'a' ? paint('red', `[-${safe(text)}-]`) : paint('green', `{+${safe(text)}+}`)
}

function differenceLines(a: Tape, b: Tape, difference: Difference): string[] {
  return [
    paint('bold', 'The runs differ.'),
    `A: ${sideLine(a, difference.sides[0])}`,
    `B: ${sideLine(b, difference.sides[1])}`,
    '',
    wordDiff(a, b, difference).map(diffText).join(''),
  ]
}

function causeLines({ cause, request }: Cause): string[] {
  if (cause === 'unknown') return ['', 'The cause is unknown: a log gives only part of its request.']
  if (!request) return ['', 'The model was sent the same request, so the runs parted in sampling.']
  const where = [request.section, request.number, request.name && `(${oneLine(request.name)})`]
    .filter(Boolean)
    .join(' ')
  return ['', `The requests differed, first in ${where}:`, `A: ${oneLine(request.a)}`, `B: ${oneLine(request.b)}`]
}

function timingLines(a: Totals, b: Totals): string[] {
  const row = (label: string, cell: (totals: Totals) => string) => [label, cell(a), cell(b)]
  const rows = [
    ['', 'A', 'B'],
    row('Duration', (totals) => formatDuration(totals.durationMs)),
    row('First token, median', (totals) => formatDuration(totals.firstTokenMs)),
    row('Deltas', (totals) => String(countDeltas(totals.deltas))),
    row('Tokens/s', (totals) => formatNumber(totals.tokensPerSecond)),
    row('Longest stall', (totals) => formatDuration(totals.stalls[0]?.stallMs ?? null)),
    row('In tools', (totals) => formatDuration(totals.toolMs)),
  ]
  return table(rows, [1, 2])
}

export const compare: Command = {
  summary: 'Find where two runs stop matching; exits 0 if the same, 1 if different',
  operands: ['A', 'B'],
  options: { json: { type: 'boolean' } },
  help: [['--json', 'Print JSON']],
  async run(names, flags) {
    if (names.every((name) => name === '-')) throw new Error('Only one of the two logs can be standard input.')
    const logs = [await openLog(names[0]), await openLog(names[1])]
    const [a, b] = logs.map(record)
    const comparison = compareTapes(a, b)
    const difference = comparison.verdict === 'different' ? comparison : undefined
    if (comparison.verdict === 'unknown')
      throw new Error('The runs match as far as they can be read, but a log is cut off.')
    const takes = difference && partingTakes(a, b, difference)
    const found = takes && causeOfParting(logs[0].attempts[takes[0]], logs[1].attempts[takes[1]])
    // Set first, so that it holds even if the reader closes the pipe.
    process.exitCode = difference ? 1 : 0
    if (flags.json) {
      await writeJson({
        same: !difference,
        difference: difference
          ? { what: difference.what, a: sideJson(a, difference.sides[0]), b: sideJson(b, difference.sides[1]) }
          : null,
        cause: found?.cause ?? (difference ? 'input' : null),
        request: found?.request ?? null,
        timings: { a: totalsJson(totalsOf(a)), b: totalsJson(totalsOf(b)) },
      })
    } else {
      const verdict = difference ? differenceLines(a, b, difference) : [paint('bold', 'The runs are the same.')]
      await write(
        `${[...verdict, ...(found ? causeLines(found) : []), '', ...timingLines(totalsOf(a), totalsOf(b))].join('\n')}\n`,
      )
    }
  },
}
