// What `why` found, as text.
import type { Proportion } from '../core/trial/statistics.ts'
import type { NamedCause, PiecePlace, SearchReport } from '../core/trial/why/report.ts'
import { oneLine, paint, safe } from './terminal.ts'

const VERDICTS: Record<SearchReport['verdict'], string> = {
  found: 'Found the cause.',
  'each-enough': 'Each of these is enough. Each was tested with the others dropped.',
  'needed-together': 'These are needed together. Dropping any one of them is enough to change it.',
  rare: 'No cause: the step does not repeat often enough to study.',
  unchanged: 'No cause: nothing that was tried changes it.',
  cap: 'The cap was reached before a cause was confirmed.',
  stopped: 'Stopped before a cause was confirmed.',
  failed: 'Calls failed before a cause was confirmed.',
}

const count = ({ matched, answered }: Proportion): string => `${matched} of ${answered}`

function subjectOf({ kind, role, tool, source }: PiecePlace): string {
  if (kind === 'call') return `the call to ${tool}, with its result`
  if (role === 'definition') return `the ${kind === 'text' ? 'description' : 'definition'} of the tool ${tool}`
  if (role === 'tool') return `the result of ${tool ?? 'a tool'}`
  if (role === 'user')
    return source ? `context from ${source}` : `the user's message${kind === 'text' ? '' : ', with its attachment'}`
  const others = { system: 'the system prompt', assistant: "the model's reply", reasoning: "the model's reasoning" }
  return others[role as keyof typeof others] ?? `the ${role}`
}

function describePlace(place: PiecePlace): string {
  const { turn, step, message, file, line } = place
  const when = [turn && `turn ${turn}`, step && `step ${step}`, message && `message ${message}`]
  return oneLine([...when, subjectOf(place), file, line && `line ${line}`].filter(Boolean).join(', '))
}

const causeLines = (cause: NamedCause): string[] => [
  '',
  ...safe(cause.text)
    .split('\n')
    .map((line) => `  ${paint('yellow', line)}`),
  '',
  `  In ${describePlace(cause.where)}.`,
  `  With it ${count(cause.with)}, without it ${count(cause.without)}, in fresh calls.`,
]

function evidenceLines({ causes, whole, bare, halted, region, pieces }: SearchReport): string[] {
  const ends = [
    ...(whole.answered > 0 ? [`With the whole request: ${count(whole)}.`] : []),
    ...(bare.answered > 0 ? [`With everything dropped: ${count(bare)}.`] : []),
  ]
  if (causes.length > 0) {
    const rest = halted ? ['', 'The search ended early. Another piece may be needed too.'] : []
    return [...causes.flatMap(causeLines), ...rest]
  }
  if (!region || whole.answered === 0) return ends
  const [from, to] = [region.from, region.to].map(describePlace)
  const left =
    region.pieces === 1
      ? [`The suspect is in ${from}.`]
      : [`Left: ${region.pieces} of ${pieces} pieces,`, `  from ${from}`, `  to ${to}.`]
  return [...ends, ...left]
}

export function searchLines(report: SearchReport): string[] {
  const { verdict, calls, failed, tokens } = report
  const spent = tokens
    ? `: ${tokens.fresh} fresh and ${tokens.cached} cached input tokens, ${tokens.output} output tokens`
    : ''
  const failures = failed > 0 ? `, of which ${failed} failed` : ''
  return [paint('bold', VERDICTS[verdict]), ...evidenceLines(report), '', `Calls made: ${calls}${failures}${spent}.`]
}
