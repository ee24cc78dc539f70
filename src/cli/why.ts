import type { Target } from '../core/endpoint/target.ts'
import { errorMessage } from '../core/error-message.ts'
import { requestMasker } from '../core/request/export.ts'
import { isDeepSeekRoute } from '../core/request/layouts/proven.ts'
import type { RebuiltRequest } from '../core/request/rebuild.ts'
import { applyEdits } from '../core/trial/apply-edits.ts'
import { wireRequest } from '../core/trial/editable.ts'
import { DEFAULT_MAX_CALLS } from '../core/trial/limits.ts'
import { recordedAnswer } from '../core/trial/outcome.ts'
import { maskedReport, reportSearch } from '../core/trial/why/report.ts'
import type { SearchFinding } from '../core/trial/why/search.ts'
import {
  emptyLedger,
  estimateSearch,
  runStudy,
  type SearchLedger,
  type Study,
  studyOf,
} from '../core/trial/why/study.ts'
import { type Command, type Flags, wholeNumber } from './command.ts'
import { safe, warn, write, writeJson } from './terminal.ts'
import { chooseTarget, ENDPOINT_HELP, ENDPOINT_OPTIONS, endpointSender, withChosenModel } from './trial-endpoint.ts'
import { ATTEMPT_HELP, ATTEMPT_OPTIONS, chooseOutcome, describeOutcome, openAttempt } from './trial-options.ts'
import { INTERRUPTED, interruptSignal, showProgress } from './trial-progress.ts'
import { ledgerPath, readLedger, removeLedger, writeLedger } from './why-ledger.ts'
import { searchLines } from './why-report.ts'

/** All that is decided before the first call. */
interface Plan {
  rebuilt: RebuiltRequest
  study: Study
  target: Target
  maxCalls: number
  /** What the search starts from, and where that is kept if it ends early. */
  ledger: SearchLedger
  path: string
  /** Of the unfinished search in `path`. */
  storedCalls: number
}

const PHASES = { repeating: 'Repeating the step', narrowing: 'Narrowing down', confirming: 'Confirming a suspect' }

async function makePlan(logName: string, flags: Flags): Promise<Plan> {
  const maxCalls = wholeNumber(flags, 'max-calls', 1) ?? DEFAULT_MAX_CALLS
  const { rebuilt, request } = await openAttempt(logName, flags)
  const outcome = chooseOutcome(flags, recordedAnswer(rebuilt.attempt))
  const { layout } = withChosenModel(flags, wireRequest(request))
  const study = studyOf(applyEdits(request, [], { model: flags.model?.toString() }), outcome)
  const target = chooseTarget(flags, layout, !isDeepSeekRoute(rebuilt.attempt))
  const path = ledgerPath(study, target)
  const stored = await readLedger(path)
  if (flags.resume && !stored) {
    throw new Error(
      'There is no unfinished search of this request, with this outcome, model and host. Leave out --resume.',
    )
  }
  if (stored && !flags.resume)
    warn(`This starts anew. With --resume it would go on from ${stored.calls} earlier calls.`)
  const ledger = flags.resume ? stored! : emptyLedger()
  return { rebuilt, study, target, maxCalls, ledger, path, storedCalls: stored?.calls ?? 0 }
}

/** The members that `--json` has with and without `--dry-run`. */
function planJson({ rebuilt, study, target, maxCalls }: Plan) {
  const { turn, step, attempt } = rebuilt.attempt
  const planned = { ...estimateSearch(study), maxCalls }
  return { turn, step, attempt, host: new URL(target.baseUrl).host, outcome: study.outcome, planned }
}

function planText(plan: Plan): string {
  const { turn, step, host, outcome, planned } = planJson(plan)
  const { pieces, calls, tokensPerCall, inputTokens, maxCalls } = planned
  const lines = [
    `Turn ${turn}, step ${step}: ${pieces} pieces. Outcome: the answer ${describeOutcome(outcome)}.`,
    `Expect ${calls[0]} to ${calls[1]} calls to ${host}, and up to about ${inputTokens} input tokens (${tokensPerCall} a call). The cap is ${maxCalls}.`,
    ...(plan.ledger.calls > 0
      ? [`It goes on from ${plan.ledger.calls} earlier calls, which the cap does not count.`]
      : []),
  ]
  return `${safe(lines.join('\n'))}\n\n`
}

function printPlan(plan: Plan, asJson: boolean): Promise<void> {
  if (asJson) return writeJson({ ...planJson(plan), dryRun: true, causes: [], calls: 0 })
  return write(`${planText(plan)}This was a dry run, so nothing was sent.\n`)
}

/** A search that got less far than the stored one does not replace it. */
async function keepForLater({ path, ledger, storedCalls }: Plan, { halted }: SearchFinding): Promise<void> {
  if (!halted) return storedCalls > 0 ? removeLedger(path) : undefined
  if (ledger.calls < storedCalls || ledger.observations.every(({ result }) => result === 'failed')) return
  await writeLedger(path, ledger)
  warn('To go on without paying for these calls again, run the same command with --resume.')
}

async function carryOut(plan: Plan, flags: Flags): Promise<void> {
  const { rebuilt, study, ledger, maxCalls } = plan
  const send = endpointSender(plan.target)
  const signal = interruptSignal()
  if (flags.json) warn(planText(plan).trimEnd())
  else await write(planText(plan))
  const show = (phase: keyof typeof PHASES) =>
    showProgress(`${PHASES[phase]}, after ${ledger.calls} calls. Ctrl+C stops.`)
  show('repeating')
  const finding = await runStudy(study, ledger, {
    send: (request, options) => send(wireRequest(request), options),
    maxCalls,
    signal,
    onProgress: ({ phase }) => show(phase),
  })
  showProgress('')

  const exact = reportSearch(study, rebuilt.attempt, ledger, finding)
  const report = flags['no-mask'] ? exact : maskedReport(study, finding, exact, requestMasker(rebuilt, exact))
  await (flags.json ? writeJson({ ...planJson(plan), ...report }) : write(`${searchLines(report).join('\n')}\n`))
  await keepForLater(plan, finding).catch((error) => warn(`The search was not kept: ${errorMessage(error)}`))
  if (finding.halted === 'stopped') process.exitCode = INTERRUPTED
  else if (finding.halted === 'failed' || (report.failure && report.whole.answered === 0))
    throw new Error(report.failure)
}

export const whyCommand: Command = {
  summary: 'Find the sentence that made the model do it, by dropping parts of the request',
  operands: ['LOG'],
  options: {
    ...ATTEMPT_OPTIONS,
    ...ENDPOINT_OPTIONS,
    'max-calls': { type: 'string' },
    resume: { type: 'boolean' },
    'dry-run': { type: 'boolean' },
    json: { type: 'boolean' },
    'no-mask': { type: 'boolean' },
  },
  help: [
    ...ATTEMPT_HELP,
    ['--max-calls N', `The cap on this run's calls, with retries (default: ${DEFAULT_MAX_CALLS})`],
    ['--resume', 'Go on with the same search from where it ended early'],
    ...ENDPOINT_HELP,
    ['--dry-run', 'Print the plan, and make no call'],
    ['--json', 'Print JSON'],
    ['--no-mask', 'Leave secrets in the text that is printed'],
  ],
  async run([logName], flags) {
    const plan = await makePlan(logName, flags)
    return flags['dry-run'] ? printPlan(plan, flags.json === true) : carryOut(plan, flags)
  },
}
