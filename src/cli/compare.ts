import locale from '../../locale/en.json' with { type: 'json' }
import { REDACTED_SECRET } from '../core/redact/index.ts'
import { causeText, type CauseWording, endingsText, SIDES } from '../core/timeline/cause.ts'
import { compareTapes, type Comparison } from '../core/timeline/compare.ts'
import { characterNumber, formatAttempt, formatDuration, formatNumber } from '../core/timeline/format.ts'
import { Recorder } from '../core/timeline/recorder.ts'
import { countDeltas, type Totals, totalsOf } from '../core/timeline/stats.ts'
import type { DiffPart } from '../core/timeline/word-diff.ts'
import type { Command } from './command.ts'
import { type Finding, findingOf, type FindingPlace } from './finding.ts'
import { labelOf, MASKED } from './labels.ts'
import { refusingDeepJson } from './nesting.ts'
import { openLog } from './open-log.ts'
import { totalsJson } from './stats.ts'
import { oneLine, paint, safe, table, warn, write, writeJson } from './terminal.ts'

const STATUS = { same: 0, different: 1, unknown: 2 }

const t: CauseWording = (key, values = {}) =>
  locale.theater[key].replace(/\{(\w+)\}/g, (_, name: string) => values[name])

function placeJson(place: FindingPlace | null) {
  if (!place) return null
  const { tape, name, offset, beat, excerpt } = place
  const cue = tape.cues[place.cue]
  const { kind, turn, index, sample } = cue
  const call = index >= 0 || kind === 'result' ? tape.takes[cue.take] : undefined
  const { step = null, attempt = null, outcome = null } = call ?? {}
  const timeMs = tape.beats.times[beat]
  return { turn, step, attempt, outcome, kind, name, sample: sample || null, offset, timeMs, text: excerpt }
}

function verdictJson(comparison: Comparison, finding?: Finding) {
  const isUnknown = comparison.verdict === 'unknown'
  const [a, b] = finding?.endings ?? (isUnknown ? comparison.endings : [null, null])
  return {
    same: isUnknown ? null : !finding,
    difference: finding
      ? { what: finding.what, a: placeJson(finding.places[0]), b: placeJson(finding.places[1]) }
      : null,
    cause: finding?.cause ?? a ?? b,
    endings: { a, b },
    request: finding?.request ?? null,
  }
}

function placeText(place: FindingPlace | null): string {
  if (!place) return 'has ended'
  const { tape } = place
  const cue = { ...tape.cues[place.cue], name: place.name }
  const where =
    cue.kind === 'prompt' || cue.take < 0 ? `turn ${cue.turn}` : `step ${formatAttempt(tape.takes[cue.take])}`
  return `${where}, ${labelOf(cue)}, ${place.isShared ? 'at its end' : `character ${characterNumber(cue.text, place.offset)}`}`
}

function diffText({ side, text }: DiffPart): string {
  if (side === 'both') return safe(text)
  return side === 'a' ? paint('red', `[-${safe(text)}-]`) : paint('green', `{+${safe(text)}+}`)
}

function requestLines({ request, requestLines: lines }: Finding): string[] {
  if (!request || !lines) return []
  const where = [request.section, request.number, request.name && `(${oneLine(request.name)})`]
    .filter(Boolean)
    .join(' ')
  return [
    '',
    `The requests differed, first in ${where}:`,
    ...lines.map((line, which) => `${SIDES[which]}: ${oneLine(line)}`),
  ]
}

function findingLines(finding: Finding): string[] {
  const cause = causeText(finding, t)
  return [
    paint('bold', 'The runs differ.'),
    ...finding.places.map((place, which) => `${SIDES[which]}: ${placeText(place)}`),
    '',
    finding.words.map(diffText).join(''),
    ...(cause ? ['', cause] : []),
    ...requestLines(finding),
  ]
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

function showsMask({ words, requestLines: lines = ['', ''] }: Finding): boolean {
  return [...words.map(({ text }) => text), ...lines].some((text) => text.includes(REDACTED_SECRET))
}

export const compare: Command = {
  summary: 'Find where two runs stop matching; exits 0 if the same, 1 if different',
  operands: ['A', 'B'],
  options: { json: { type: 'boolean' }, 'no-mask': { type: 'boolean' } },
  help: [
    ['--json', 'Print JSON'],
    ['--no-mask', 'Leave secrets in'],
  ],
  async run(names, flags) {
    if (names.every((name) => name === '-')) throw new Error('Only one of the two logs can be standard input.')
    const logs = [await openLog(names[0]), await openLog(names[1])]
    const runs = logs.map((log) => new Recorder(log))
    const tapes = runs.map((run) => run.update())
    const comparison = compareTapes(tapes[0], tapes[1])
    const mask = !flags['no-mask']
    const finding =
      comparison.verdict === 'different'
        ? await refusingDeepJson(logs, () => findingOf(runs, comparison, mask))
        : undefined
    // The exit status is set before anything is printed, so that it holds even if the reader closes the pipe.
    process.exitCode = STATUS[comparison.verdict]
    if (comparison.verdict === 'unknown') warn(t('unknown', { facts: endingsText(comparison.endings, t) }))
    if (mask && finding && showsMask(finding)) warn(MASKED)
    const [a, b] = tapes.map(totalsOf)
    if (flags.json)
      return writeJson({ ...verdictJson(comparison, finding), timings: { a: totalsJson(a), b: totalsJson(b) } })
    if (comparison.verdict === 'unknown') return
    const verdict = finding ? findingLines(finding) : [paint('bold', 'The runs are the same.')]
    return write(`${[...verdict, '', ...timingLines(a, b)].join('\n')}\n`)
  },
}
