// Where the commands that call a model send their requests. No log and no check chooses a host or a key.
import * as v from 'valibot'
import { BaseUrl } from '../config.ts'
import { CompletionError } from '../core/endpoint/failure.ts'
import { fetchAnswer, type WireRequest } from '../core/endpoint/fetch-answer.ts'
import { DEEPSEEK_URLS, type Protocol } from '../core/endpoint/protocols.ts'
import type { Target } from '../core/endpoint/target.ts'
import type { Sender } from '../core/trial/sampler.ts'
import { VERSION } from '../core/version.ts'
import type { Command, Flags } from './command.ts'

const DEEPSEEK_KEY = 'DEEPSEEK_API_KEY'
/** As long as dsh waits for a silent provider. A local model can take minutes to read a long prompt. */
const STALL_MS = 300_000

export const ENDPOINT_OPTIONS = {
  'base-url': { type: 'string' },
  'api-key-env': { type: 'string' },
  model: { type: 'string' },
} satisfies Command['options']

export const ENDPOINT_HELP: Command['help'] = [
  ['--base-url URL', 'Another host than DeepSeek, or than $DEEPSEEK_BASE_URL'],
  ['--api-key-env NAME', `The variable that holds the key (default: ${DEEPSEEK_KEY}, and none with --base-url)`],
  ['--model NAME', 'The model for every call (default: the recorded one)'],
]

function checkedUrl(url: unknown, source: string): string {
  const { success, output, issues } = v.safeParse(BaseUrl, url)
  if (!success) throw new Error(`${source} ${issues[0].message}.`)
  return output
}

function baseUrlOf(flags: Flags, layout: Protocol, needsBaseUrl: boolean): string {
  if (flags['base-url'] !== undefined) return checkedUrl(flags['base-url'], '--base-url')
  if (needsBaseUrl || layout === 'completion') {
    throw new Error("This request did not go by dsh's DeepSeek route, so name the host to send it to with --base-url.")
  }
  return checkedUrl(process.env.DEEPSEEK_BASE_URL || DEEPSEEK_URLS[layout], 'DEEPSEEK_BASE_URL')
}

/** The key is read only by `endpointSender`, so that a dry run needs none. */
export function chooseTarget(flags: Flags, layout: Protocol, needsBaseUrl: boolean): Target {
  const baseUrl = baseUrlOf(flags, layout, needsBaseUrl)
  const apiKeyRef = flags['api-key-env']?.toString() ?? (flags['base-url'] === undefined ? DEEPSEEK_KEY : undefined)
  if (apiKeyRef !== undefined && !/^[A-Za-z_]\w*$/.test(apiKeyRef)) {
    throw new Error('--api-key-env takes the name of a variable, not the key itself.')
  }
  return { baseUrl, apiKeyRef, userAgent: `dsh-promptlab/${VERSION}`, stallMs: STALL_MS }
}

/** `request` for the model that `--model` names, if it names one. */
export function withChosenModel(flags: Flags, request: WireRequest): WireRequest {
  if (flags.model === '') throw new Error('--model takes the name of a model.')
  return flags.model === undefined ? request : { ...request, body: { ...request.body, model: flags.model } }
}

/** The client's advice names keys of the plugin's config. On the command line, flags have their place. */
function inTermsOfFlags(error: unknown): never {
  if (!(error instanceof CompletionError)) throw error
  const message = error.message
    .replace('/beta (DeepSeek) or /v1', '/v1')
    .replace('the credential that', 'the variable that')
    .replaceAll('baseUrl', 'the base URL')
    .replaceAll('apiKeyRef', '--api-key-env')
  throw new CompletionError({ ...error.failure, message })
}

/** Throws if the variable that should hold the key is not set. */
export function endpointSender(target: Target): Sender<WireRequest> {
  const { apiKeyRef } = target
  const apiKey = apiKeyRef && process.env[apiKeyRef]?.trim()
  // Some keys pass for a name, so only the name that we chose is repeated.
  if (apiKeyRef && !apiKey) {
    const variable = apiKeyRef === DEEPSEEK_KEY ? DEEPSEEK_KEY : 'The variable that --api-key-env names'
    throw new Error(`${variable} is not set, so nothing was sent.`)
  }
  return (request, options) => fetchAnswer({ ...target, apiKey }, request, options).catch(inTermsOfFlags)
}
