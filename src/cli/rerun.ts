import { accessSync, constants } from 'node:fs'
import { dirname } from 'node:path'
import type { Target } from '../core/endpoint/target.ts'
import { errorMessage } from '../core/error-message.ts'
import { REDACTED_SECRET } from '../core/redact/index.ts'
import { requestMasker } from '../core/request/export.ts'
import { isDeepSeekRoute } from '../core/request/layouts/proven.ts'
import type { RebuiltRequest } from '../core/request/rebuild.ts'
import { printCheck } from '../core/trial/check-file.ts'
import { EXPECTATION_RULE, expectationFrom, readExpectation } from '../core/trial/expectation.ts'
import { DEFAULT_CALLS, MAX_CALLS } from '../core/trial/limits.ts'
import { type NamedOutcome, recordedAnswer } from '../core/trial/outcome.ts'
import { type Tally, tokensSpent } from '../core/trial/tally.ts'
import { type Command, type Flags, wholeNumber } from './command.ts'
import { HALT_TEXTS, reportVariants, variantLines } from './rerun-report.ts'
import { chooseVariants, type CommandVariant } from './rerun-variants.ts'
import { saveFile } from './save-file.ts'
import { safe, warn, write, writeJson } from './terminal.ts'
import { chooseTarget, ENDPOINT_HELP, ENDPOINT_OPTIONS, endpointSender, withChosenModel } from './trial-endpoint.ts'
import { ATTEMPT_HELP, ATTEMPT_OPTIONS, chooseOutcome, describeOutcome, openAttempt } from './trial-options.ts'
import { INTERRUPTED, interruptSignal, runWithProgress } from './trial-progress.ts'

/** All that is decided before the first call. */
interface Plan {
  rebuilt: RebuiltRequest
  variants: CommandVariant[]
  outcome: NamedOutcome
  target: Target
  /** For each variant. */
  calls: number
  maxCalls: number
  check?: { path: string; expect?: string; wentElsewhere: boolean }
}

function checkToSave({ save: path, expect: given, 'base-url': baseUrl }: Flags): Plan['check'] {
  if (typeof path !== 'string') {
    if (given !== undefined) throw new Error('--expect is the rate of a check, so it needs --save.')
    return undefined
  }
  const expect = given === undefined ? undefined : readExpectation(String(given))
  if (given !== undefined && !expect) throw new Error(`--expect takes ${EXPECTATION_RULE}, not "${given}".`)
  if (path === '') throw new Error('--save takes the name of a file.')
  try {
    accessSync(dirname(path), constants.W_OK)
  } catch (error) {
    throw new Error(`${path} cannot be written: ${errorMessage(error)}`, { cause: error })
  }
  return { path, expect, wentElsewhere: baseUrl !== undefined }
}

async function makePlan(logName: string, flags: Flags): Promise<Plan> {
  const calls = wholeNumber(flags, 'calls', 1) ?? DEFAULT_CALLS
  const maxCalls = wholeNumber(flags, 'max-calls', 1) ?? MAX_CALLS
  const check = checkToSave(flags)
  const { rebuilt, request } = await openAttempt(logName, flags)
  const outcome = chooseOutcome(flags, recordedAnswer(rebuilt.attempt))
  const variants = await chooseVariants(request, flags)
  if (flags.request !== undefined) variants[1].request = withChosenModel(flags, variants[1].request)
  if (calls * variants.length > maxCalls) {
    throw new Error(
      `That is ${calls * variants.length} calls, and the cap is ${maxCalls}. Lower -n, or raise --max-calls.`,
    )
  }
  const { layout } = withChosenModel(flags, variants[0].request)
  const target = chooseTarget(flags, layout, !isDeepSeekRoute(rebuilt.attempt))
  return { rebuilt, variants, outcome, target, calls, maxCalls, check }
}

/** The members that `--json` has with and without `--dry-run`. */
function planJson({ rebuilt, variants, outcome, target, calls }: Plan) {
  const { turn, step, attempt } = rebuilt.attempt
  const planned = {
    calls: calls * variants.length,
    inputTokens: variants.reduce((sum, each) => sum + each.tokens * calls, 0),
  }
  return {
    turn,
    step,
    attempt,
    host: new URL(target.baseUrl).host,
    layout: variants[0].request.layout,
    outcome,
    planned,
  }
}

function planText(plan: Plan): string {
  const { turn, step, host, planned } = planJson(plan)
  const { tokens, sharedTokens } = plan.variants.at(-1)!
  const split = plan.variants.length > 1 ? ` (${plan.calls} as recorded, ${plan.calls} edited)` : ''
  const lines = [
    `Turn ${turn}, step ${step}: ${planned.calls} ${planned.calls === 1 ? 'call' : 'calls'}${split} to ${host}, about ${planned.inputTokens} input tokens.`,
    ...(sharedTokens === undefined
      ? []
      : [`The edit keeps about ${sharedTokens} of ${tokens} tokens as a cached prefix.`]),
    `Outcome: the answer ${describeOutcome(plan.outcome)}.`,
  ]
  return `${safe(lines.join('\n'))}\n\n`
}

function printPlan(plan: Plan, asJson: boolean): Promise<void> {
  if (!asJson) return write(`${planText(plan)}This was a dry run, so nothing was sent.\n`)
  const variants = plan.variants.map(({ name, tokens, sharedTokens }) => ({
    name,
    calls: 0,
    matched: 0,
    failed: 0,
    tokens,
    sharedTokens,
  }))
  return writeJson({ ...planJson(plan), dryRun: true, variants })
}

/** The check holds the last variant, which is the edited one if there is one. */
async function saveCheck({ rebuilt, variants, outcome, calls, check }: Plan, seen: Tally): Promise<void> {
  if (!check) return
  const { name, request } = variants.at(-1)!
  const expect = check.expect ?? expectationFrom(seen)
  const text = printCheck(rebuilt, request, { ...check, outcome, expect, calls: Math.min(calls, MAX_CALLS) })
  await saveFile(check.path, text)
  const masked = text.includes(REDACTED_SECRET) ? ' Secrets are masked, so it differs there from what was sent.' : ''
  warn(`Saved the ${name} request in ${check.path}, which expects ${expect}.${masked}`)
}

async function carryOut(plan: Plan, flags: Flags): Promise<void> {
  const { rebuilt, variants, outcome, calls, maxCalls } = plan
  const send = endpointSender(plan.target)
  const signal = interruptSignal()
  if (flags.json) warn(planText(plan).trimEnd())
  else await write(planText(plan))
  const requests = variants.map(({ request }) => request)
  const { samples, halt, sent } = await runWithProgress({ send, requests, calls, maxCalls, signal })
  const named = variants.map(({ name }, at) => ({ name, samples: samples[at] }))
  const exact = reportVariants(named, outcome, recordedAnswer(rebuilt.attempt))
  const reports = flags['no-mask'] ? exact : requestMasker(rebuilt, samples).redactJson(exact)
  const tokens = tokensSpent(samples.flat())
  if (flags.json) await writeJson({ ...planJson(plan), sent, halt, tokens, variants: reports })
  else {
    const spent = tokens
      ? `: ${tokens.fresh} fresh and ${tokens.cached} cached input tokens, ${tokens.output} output tokens`
      : ''
    await write(`${[...reports.flatMap(variantLines), `Calls made: ${sent}${spent}.`].join('\n')}\n`)
  }
  if (halt) warn(HALT_TEXTS[halt])
  if (halt === 'stopped') return void (process.exitCode = INTERRUPTED)
  const unanswered = reports.find(({ answered }) => answered === 0)
  if (unanswered)
    throw new Error(`The ${unanswered.name} request got no answer. ${unanswered.failures[0]?.message ?? ''}`)
  await saveCheck(plan, exact.at(-1)!)
}

export const rerunCommand: Command = {
  summary: "Send a step's request again, as recorded and edited, and count what the model does",
  operands: ['LOG'],
  options: {
    ...ATTEMPT_OPTIONS,
    ...ENDPOINT_OPTIONS,
    calls: { type: 'string', short: 'n' },
    'max-calls': { type: 'string' },
    replace: { type: 'string', multiple: true },
    with: { type: 'string', multiple: true },
    drop: { type: 'string', multiple: true },
    set: { type: 'string', multiple: true },
    request: { type: 'string' },
    save: { type: 'string' },
    expect: { type: 'string' },
    'dry-run': { type: 'boolean' },
    json: { type: 'boolean' },
    'no-mask': { type: 'boolean' },
  },
  help: [
    ...ATTEMPT_HELP,
    ['-n, --calls N', `Calls for each variant (default: ${DEFAULT_CALLS})`],
    ['--max-calls N', `The cap on all calls, with retries (default: ${MAX_CALLS})`],
    ['--replace OLD --with NEW', 'Edit: replace this text wherever it is'],
    ['--drop PART', 'Edit: leave out system, tool:NAME or message:N'],
    ['--set NAME=VALUE', 'Edit: another model, effort or temperature'],
    ['--request FILE', 'Edit: send this body, such as an edited output of promptlab request'],
    ...ENDPOINT_HELP,
    ['--save FILE', 'Write a check of the last variant, for promptlab check'],
    ['--expect RATE', 'What the check expects, such as ">=80%" (default: the side of 50% that was seen)'],
    ['--dry-run', 'Print the plan, and make no call'],
    ['--json', 'Print JSON, with every answer'],
    ['--no-mask', 'Leave secrets in the answers that are printed'],
  ],
  async run([logName], flags) {
    const plan = await makePlan(logName, flags)
    return flags['dry-run'] ? printPlan(plan, flags.json === true) : carryOut(plan, flags)
  },
}
