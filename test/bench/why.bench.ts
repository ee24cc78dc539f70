// Why's search against a simulated model, at the concurrency and the cap that users get. Every call is counted.
import { applyEdits } from '../../src/core/trial/apply-edits.ts'
import { editsForDrop } from '../../src/core/trial/why/drop-edits.ts'
import { dropAt } from '../../src/core/trial/why/drop.ts'
import { piecesOf } from '../../src/core/trial/why/pieces.ts'
import { expectedCalls } from '../../src/core/trial/why/study.ts'
import { readingSession, simulate } from '../core/trial/why/simulation.ts'
import { bestOf, median, ms, percentile, report } from './measure.ts'

const SEARCHES = 400
/** The search was tuned on the seeds up to 300. */
const FIRST_SEED = 100_001
const LEVELS = [
  { high: 1, low: 0, mostCalls: 50, leastFound: 98 },
  { high: 0.9, low: 0.05, mostCalls: 65, leastFound: 95 },
  { high: 0.8, low: 0.1, mostCalls: 80, leastFound: 90 },
]
const [small, large] = [readingSession(1), readingSession(10)]

async function searches(session, model) {
  const runs = []
  for (let run = 0; run < SEARCHES; run++) runs.push(await simulate(session, FIRST_SEED + run, model))
  const share = (test) => (100 * runs.filter(test).length) / SEARCHES
  const calls = runs.map((run) => run.calls)
  return {
    runs,
    calls: median(calls),
    found: share(({ isRight }) => isRight),
    innocent: share(({ named, planted }) => named.some((piece) => !planted.includes(piece))),
    detail: `90th percentile ${percentile(calls, 0.9)}; ${share(({ halted }) => halted)}% reach the cap`,
  }
}

function reportRow(label, { calls, found, innocent, detail }, { mostCalls, leastFound } = {}) {
  report(`${label}: median`, calls, { unit: 'calls', atMost: mostCalls, detail })
  report(`${label}: found`, found, { unit: '%', atLeast: leastFound, detail: `${innocent}% name an innocent piece` })
}

/** Pieces that a prefix cache could not serve, over all pieces sent. The first call is all fresh. */
function freshShare(runs, size) {
  let [fresh, sent] = [0, 0]
  for (const { observations } of runs) {
    const seen = new Set()
    for (const { drop } of observations) {
      const length = drop.cut - drop.dropped.length + drop.kept.length
      const cached = seen.has(JSON.stringify(drop))
        ? length
        : seen.size > 0
          ? Math.min(drop.cut, drop.dropped[0] ?? size)
          : 0
      seen.add(JSON.stringify(drop))
      fresh += length - cached
      sent += length
    }
  }
  return { share: (100 * fresh) / sent, requests: sent / size / runs.length }
}

console.log(
  `${SEARCHES} searches a row; ${small.pieces.length} and ${large.pieces.length} pieces, of ${small.kinds.length} kinds`,
)
for (const { high, low, ...targets } of LEVELS) {
  const rates = `${high * 100}% / ${low * 100}%`
  const single = await searches(small, { high, low })
  reportRow(`${rates}, one cause`, single, targets)
  const { share, requests } = freshShare(single.runs, small.pieces.length)
  report(`${rates}, input that no prefix cache has`, share, {
    unit: '%',
    detail: `all input is ${requests.toFixed(0)} requests' worth`,
  })
  const tenfold = await searches(large, { high, low })
  reportRow(`${rates}, ten times the pieces`, tenfold, { leastFound: targets.leastFound })
  report(`${rates}, growth of the calls`, tenfold.calls / single.calls, { atMost: 1.5 })
  reportRow(`${rates}, two needed together`, await searches(small, { high, low, count: 2 }))
  reportRow(`${rates}, two that are each enough`, await searches(small, { high, low, count: 2, rule: 'some' }))
}
const causeless = await searches(small, { high: 0.7, low: 0.7, count: 0 })
report('70% / 70%, no cause: median', causeless.calls, { unit: 'calls', detail: causeless.detail })
report('70% / 70%, no cause: names one', causeless.innocent, { unit: '%', atMost: 5 })
console.log(
  `Users are told to expect ${[small, large].map(({ pieces }) => expectedCalls(pieces.length).join(' to ')).join(', and ')} calls`,
)

async function splitAndEdit({ request, pieces }) {
  const half = dropAt(pieces.length >> 1, [], [])
  return bestOf(5, () => applyEdits(request, editsForDrop(request, piecesOf(request), half)))
}
const [long, longer] = [await splitAndEdit(readingSession(80)), await splitAndEdit(readingSession(800))]
report('Splitting and editing 1,000,000 tokens, over 100,000', longer / long, {
  atMost: 20,
  detail: `${ms(longer)} and ${ms(long)}`,
})
