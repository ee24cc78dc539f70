import { readFile } from 'node:fs/promises'
import type { Target } from '../core/endpoint/target.ts'
import { errorMessage } from '../core/error-message.ts'
import { type Check, parseCheck } from '../core/trial/check-file.ts'
import { meetsExpectation } from '../core/trial/expectation.ts'
import { MAX_CALLS } from '../core/trial/limits.ts'
import type { NamedOutcome } from '../core/trial/outcome.ts'
import { countFailures, type Tally, tallyOf } from '../core/trial/tally.ts'
import { type Command, type Flags, wholeNumber } from './command.ts'
import { describeTally } from './rerun-report.ts'
import { paint, safe, write, writeJson } from './terminal.ts'
import { chooseTarget, ENDPOINT_HELP, ENDPOINT_OPTIONS, endpointSender, withChosenModel } from './trial-endpoint.ts'
import { describeOutcome } from './trial-options.ts'
import { INTERRUPTED, interruptSignal, runWithProgress, type TrialOrder } from './trial-progress.ts'

interface OpenedCheck extends Check {
  file: string
  target: Target
}

interface CheckResult extends Tally {
  file: string
  /** `unknown`: fewer than half of its calls were answered. */
  verdict: 'holds' | 'fails' | 'unknown'
  outcome: NamedOutcome
  expect: string
  failures: { message: string; count: number }[]
}

const VERDICTS = {
  holds: { exitCode: 0, colour: 'green' },
  fails: { exitCode: 1, colour: 'red' },
  unknown: { exitCode: 2, colour: 'yellow' },
} as const

async function openCheck(file: string, flags: Flags, maxCalls: number): Promise<OpenedCheck> {
  const givenCalls = wholeNumber(flags, 'calls', 1)
  try {
    const check = parseCheck(new TextDecoder().decode(await readFile(file)))
    const calls = givenCalls ?? check.calls
    if (calls > maxCalls)
      throw new Error(`That is ${calls} calls, and the cap is ${maxCalls}. Lower -n, or raise --max-calls.`)
    const target = chooseTarget(flags, check.layout, check.needsBaseUrl)
    return { ...check, ...withChosenModel(flags, check), calls, file, target }
  } catch (error) {
    throw new Error(`${file}: ${errorMessage(error)}`, { cause: error })
  }
}

async function runCheck(check: OpenedCheck, order: Omit<TrialOrder, 'requests' | 'calls'>): Promise<CheckResult> {
  const { file, outcome, expect, calls, layout, body } = check
  const [samples] = (await runWithProgress({ ...order, requests: [{ layout, body }], calls })).samples
  const tally = tallyOf(samples, outcome)
  const judged = meetsExpectation(tally, expect) ? 'holds' : 'fails'
  const verdict = tally.answered * 2 < calls || order.signal.aborted ? 'unknown' : judged
  return { file, verdict, ...tally, outcome, expect, failures: countFailures(samples) }
}

function resultText(result: CheckResult): string {
  const { file, verdict, outcome, expect, failures } = result
  const lines = [
    `${file}: ${describeTally(result)}; expected ${expect} that the answer ${describeOutcome(outcome)}`,
    ...failures.map(({ message, count }) => `         ${count} failed: ${message}`),
  ]
  return `${paint(VERDICTS[verdict].colour, verdict.padEnd(8))} ${safe(lines.join('\n'))}\n`
}

function printPlans(checks: OpenedCheck[], asJson: boolean): Promise<void> {
  const plans = checks.map(({ file, calls, target }) => ({ file, calls, host: new URL(target.baseUrl).host }))
  if (asJson) return writeJson({ dryRun: true, checks: plans })
  return write(safe(plans.map(({ file, calls, host }) => `${file}: ${calls} calls to ${host}\n`).join('')))
}

export const checkCommand: Command = {
  summary: 'Run saved checks; exit 0 if all hold, 1 if one does not',
  operands: ['FILE...'],
  options: {
    ...ENDPOINT_OPTIONS,
    calls: { type: 'string', short: 'n' },
    'max-calls': { type: 'string' },
    'dry-run': { type: 'boolean' },
    json: { type: 'boolean' },
  },
  help: [
    ['-n, --calls N', 'Calls for each check (default: the number in its file)'],
    ['--max-calls N', `The cap on each check's calls, with retries (default: ${MAX_CALLS})`],
    ...ENDPOINT_HELP,
    ['--dry-run', 'Read the files and print the plan, and make no call'],
    ['--json', 'Print JSON'],
  ],
  async run(files, flags) {
    const maxCalls = wholeNumber(flags, 'max-calls', 1) ?? MAX_CALLS
    // Every file is read before the first call, so that a bad one costs nothing.
    const checks: OpenedCheck[] = []
    for (const file of files) checks.push(await openCheck(file, flags, maxCalls))
    if (flags['dry-run']) return printPlans(checks, flags.json === true)
    const signal = interruptSignal()
    const results: CheckResult[] = []
    for (const check of checks) {
      results.push(await runCheck(check, { send: endpointSender(check.target), maxCalls, signal }))
      if (!flags.json) await write(resultText(results.at(-1)!))
    }
    if (flags.json) await writeJson({ checks: results })
    process.exitCode = signal.aborted
      ? INTERRUPTED
      : Math.max(...results.map(({ verdict }) => VERDICTS[verdict].exitCode))
  },
}
