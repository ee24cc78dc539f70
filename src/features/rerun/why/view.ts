// A search as the page shows it.
import type { Attempt } from '../../../core/log/index.ts'
import { head, tail } from '../../../core/text.ts'
import { editsForDrop } from '../../../core/trial/why/drop-edits.ts'
import { dropAt } from '../../../core/trial/why/drop.ts'
import type { Progress } from '../../../core/trial/why/lab.ts'
import { likelyStretch, reportSearch } from '../../../core/trial/why/report.ts'
import type { SearchFinding } from '../../../core/trial/why/search.ts'
import type { Study } from '../../../core/trial/why/study.ts'
import type { SearchView, ShownCause, StripCell } from './routes.ts'
import type { StoredSearch } from './store.ts'

const STRIP_CELLS = 96
const CONTEXT_LENGTH = 140

export function stripOf({ request, pieces }: Study, chances?: Float64Array, causes: number[] = []): StripCell[] {
  const count = Math.min(STRIP_CELLS, pieces.length)
  const cells = Array.from({ length: count }, (_, cell) => {
    const [from, to] = [cell, cell + 1].map((edge) => Math.floor((edge * pieces.length) / count))
    const cause = causes.find((piece) => piece >= from && piece < to)
    const chance = (chances?.subarray(from, to).reduce((sum, each) => sum + each, 0) ?? 0) / (to - from)
    return { role: request.parts[pieces[cause ?? from].part].label.role, chance, isCause: cause !== undefined }
  })
  const most = Math.max(Number.MIN_VALUE, ...cells.map(({ chance }) => chance))
  return cells.map(({ role, chance, isCause }) => ({
    role,
    heat: isCause ? 1 : Math.round(100 * Math.sqrt(chance / most)) / 100,
    ...(isCause && { isCause }),
  }))
}

function surroundings(
  { request, pieces }: Study,
  piece: number,
): Pick<ShownCause, 'part' | 'passage' | 'before' | 'after'> {
  const { part, passage, from, to } = pieces[piece]
  const { text } = request.parts[part].passages[passage]
  const before = (from > CONTEXT_LENGTH ? '…' : '') + tail(text.slice(0, from), CONTEXT_LENGTH)
  const after = head(text.slice(to), CONTEXT_LENGTH) + (text.length - to > CONTEXT_LENGTH ? '…' : '')
  return { part, passage, before, after }
}

const basics = ({ outcome, host, startedAt, ledger: { calls, tokens } }: StoredSearch) => ({
  outcome,
  host,
  startedAt,
  calls,
  tokens,
})

export function runningView(study: Study, record: StoredSearch, { phase, chances }: Progress): SearchView {
  const { observations, failure } = record.ledger
  const [from, to] = likelyStretch(chances)
  const pieces = study.pieces.length
  const isFailing = observations.at(-1)?.result === 'failed'
  const running = { phase, suspects: to - from + 1, pieces, failure: isFailing ? failure : undefined }
  return { ...basics(record), strip: stripOf(study, chances), running }
}

export function endedView(study: Study, attempt: Attempt, record: StoredSearch, finding: SearchFinding): SearchView {
  const report = reportSearch(study, attempt, record.ledger, finding)
  const named = finding.causes.map(({ piece }) => piece)
  const dropping = (dropped: number[]) =>
    editsForDrop(study.request, study.pieces, dropAt(study.pieces.length, [], dropped))
  const causes = named.map((piece, at) => {
    const others = finding.verdict === 'each-enough' ? named.filter((other) => other !== piece) : []
    const edits = { editsWith: dropping(others), editsWithout: dropping([...others, piece]) }
    return { ...report.causes[at], ...surroundings(study, piece), ...edits }
  })
  const strip = stripOf(study, named.length > 0 ? undefined : finding.chances, named)
  return { ...basics(record), strip, report: { ...report, causes } }
}
