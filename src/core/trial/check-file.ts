// A check: a request, an outcome and the rate that is expected, in a file that can be shared. It names no host and no key.
import * as v from 'valibot'
import type { WireRequest } from '../endpoint/fetch-answer.ts'
import { PROTOCOLS } from '../endpoint/protocols.ts'
import { isRecord, parseJson } from '../json.ts'
import { REDACTED_SECRET } from '../redact/index.ts'
import { printJson, requestMasker } from '../request/export.ts'
import { isDeepSeekRoute } from '../request/layouts/proven.ts'
import type { RebuiltRequest } from '../request/rebuild.ts'
import { EXPECTATION_RULE, readExpectation } from './expectation.ts'
import { MAX_CALLS } from './limits.ts'
import { NamedOutcome } from './outcome.ts'

const CHECK_FORMAT = 1
const CALLS_RULE = `must be a whole number from 1 to ${MAX_CALLS}`

const CheckFile = v.object(
  {
    format: v.literal(CHECK_FORMAT),
    outcome: NamedOutcome,
    expect: v.pipe(
      v.string(),
      v.check((text) => readExpectation(text) !== undefined, `must be ${EXPECTATION_RULE}`),
    ),
    calls: v.pipe(
      v.number(CALLS_RULE),
      v.integer(CALLS_RULE),
      v.minValue(1, CALLS_RULE),
      v.maxValue(MAX_CALLS, CALLS_RULE),
    ),
    /** The request was for another provider than DeepSeek, so it is sent only where the user says. */
    needsBaseUrl: v.optional(v.boolean(), false),
    layout: v.picklist(PROTOCOLS),
    body: v.custom<object>(isRecord, 'must be a JSON object'),
  },
  'is missing',
)
export type Check = v.InferOutput<typeof CheckFile>

/** A body that a user wrote or edited, made fit to send: it streams, and has none of the fields that dsh keeps for itself. */
export function sendableRequest({ layout, body }: WireRequest): WireRequest {
  const fields = Object.fromEntries(Object.entries(body).filter(([name]) => !name.startsWith('dsh_')))
  const isRaw = layout === 'completion'
  if (isRaw ? typeof fields.prompt !== 'string' || !(fields.max_tokens >= 0) : !Array.isArray(fields.messages)) {
    throw new Error(`A ${layout} body needs ${isRaw ? 'a prompt and max_tokens' : 'a list of messages'}.`)
  }
  return { layout, body: { ...fields, stream: true } }
}

/** A provider would refuse a signature that was masked, but takes reasoning without one. */
const withoutMaskedSignature = (key: string, value: unknown): unknown =>
  key === 'signature' && typeof value === 'string' && value.includes(REDACTED_SECRET) ? undefined : value

/**
 * The text of a check's file, with secrets masked. `rebuilt` is the recorded request that `request` was made from.
 * `wentElsewhere` says that the user sent `request` to another provider than the recorded one.
 */
export function printCheck(
  rebuilt: RebuiltRequest,
  request: WireRequest,
  { outcome, expect, calls, wentElsewhere }: Pick<Check, 'outcome' | 'expect' | 'calls'> & { wentElsewhere?: boolean },
): string {
  const { redactJson } = requestMasker(rebuilt, request.body)
  const body: object = JSON.parse(JSON.stringify(redactJson(request.body)), withoutMaskedSignature)
  const needsBaseUrl = wentElsewhere || !isDeepSeekRoute(rebuilt.attempt)
  const check = { outcome: redactJson(outcome), expect, calls, needsBaseUrl, layout: request.layout, body }
  return `${printJson({ format: CHECK_FORMAT, ...check })}\n`
}

/** Throws an error that says what is wrong with the file. */
export function parseCheck(text: string): Check {
  const json = parseJson(text)
  if (!isRecord(json)) throw new Error('It is not a check, which is a JSON object.')
  if (typeof json.format === 'number' && json.format > CHECK_FORMAT) {
    throw new Error(`It has format ${json.format}, from a later release. Update dsh-promptlab.`)
  }
  const { issues, output, success } = v.safeParse(CheckFile, json)
  if (!success) throw new Error(`It is not a valid check. ${v.getDotPath(issues[0])}: ${issues[0].message}.`)
  return { ...output, ...sendableRequest(output) }
}
