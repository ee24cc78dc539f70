// What `rerun` found, as JSON and as text.
import type { ModelAnswer } from '../core/endpoint/answer.ts'
import { head } from '../core/text.ts'
import { meetsOutcome, type NamedOutcome } from '../core/trial/outcome.ts'
import type { SamplerHalt } from '../core/trial/sampler.ts'
import { compareRates, type RateDifference, rateInterval } from '../core/trial/statistics.ts'
import { countFailures, deedOf, groupAnswers, type Tally, tallyOf, type TrialSample } from '../core/trial/tally.ts'
import { oneLine, paint, safe } from './terminal.ts'

export interface VariantReport extends Tally {
  name: string
  /** The 95% interval of the true rate. */
  interval: [number, number]
  /** From the original. Absent on the original, and where either has no answer. */
  difference?: RateDifference
  groups: { did: string; count: number; matched: number; isRecorded: boolean }[]
  failures: { message: string; count: number }[]
  samples: TrialSample[]
}

const SHOWN_GROUPS = 8
const SHOWN_LENGTH = 100

export const HALT_TEXTS: Record<SamplerHalt, string> = {
  stopped: 'Stopped before every call was made.',
  cap: 'Retries used up the cap before every call was made. --max-calls raises it.',
  refused: 'The other calls were not made, since they would fail in the same way.',
}

export function reportVariants(
  variants: { name: string; samples: TrialSample[] }[],
  outcome: NamedOutcome,
  recorded: ModelAnswer,
): VariantReport[] {
  const original = tallyOf(variants[0].samples, outcome)
  return variants.map(({ name, samples }, at) => {
    const tally = tallyOf(samples, outcome)
    const groups = groupAnswers(samples).map(({ key, answers }) => ({
      did: key,
      count: answers.length,
      matched: answers.filter((answer) => meetsOutcome(answer, outcome)).length,
      isRecorded: key === deedOf(recorded),
    }))
    const difference = at > 0 && original.answered > 0 && tally.answered > 0 ? compareRates(original, tally) : undefined
    return {
      name,
      ...tally,
      interval: rateInterval(tally),
      difference,
      groups,
      failures: countFailures(samples),
      samples,
    }
  })
}

const percent = (rate: number): string => `${Math.round(rate * 100)}%`

export function describeTally(tally: Tally): string {
  const [low, high] = rateInterval(tally).map(percent)
  const rate =
    tally.answered > 0 ? `${tally.matched} of ${tally.answered} (95% interval ${low} to ${high})` : 'no answer'
  return tally.failed > 0 ? `${rate}, ${tally.failed} failed` : rate
}

function groupLine({ did, count, matched, isRecorded }: VariantReport['groups'][number]): string {
  const line = oneLine(did) || '(nothing)'
  const shown = line.length > SHOWN_LENGTH ? `${head(line, SHOWN_LENGTH)}…` : line
  const mark = matched > 0 ? paint('green', '✓') : ' '
  return `${String(count).padStart(5)} ${mark} ${shown}${isRecorded ? paint('cyan', '  (as recorded)') : ''}`
}

function differenceLine({ pValue, isReal }: RateDifference): string {
  const test = `Fisher's exact test, p ${pValue < 0.001 ? '< 0.001' : `= ${pValue.toFixed(3)}`}`
  if (isReal) return paint('bold', `The difference is real (${test}).`)
  return `These calls show no real difference (${test}). A larger -n can show a smaller one.`
}

export function variantLines(report: VariantReport): string[] {
  const { name, groups, failures, difference } = report
  const others = groups.slice(SHOWN_GROUPS).reduce((sum, { count }) => sum + count, 0)
  return [
    `${paint('bold', name)}: ${describeTally(report)}`,
    ...groups.slice(0, SHOWN_GROUPS).map(groupLine),
    ...(others > 0 ? [`${String(others).padStart(5)}   other answers, which --json has`] : []),
    ...failures.map(({ message, count }) => `${String(count).padStart(5)} ${paint('red', '!')} ${safe(message)}`),
    '',
    ...(difference ? [differenceLine(difference)] : []),
  ]
}
