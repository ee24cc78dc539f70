import * as v from 'valibot'
import { BaseUrl, type CompletionConfig, DEFAULT_ENDPOINT } from '../config.ts'
import { CompletionError } from '../core/endpoint/failure.ts'
import type { EndpointInfo, Target } from '../core/endpoint/target.ts'
import { VERSION } from '../core/version.ts'
import type { Context } from './context.ts'
import { readCredential, readVariable } from './environment.ts'
import { deepSeekRouteUrl } from './providers.ts'

const DEEPSEEK_BASE_URL = 'https://api.deepseek.com/beta'
const BASE_URL_VARIABLE = 'DSH_COMPLETION_BETA_BASE_URL'

export interface Endpoints {
  /** The configured endpoints, with the default one first. */
  list: EndpointInfo[]
  /** Where to send a run, with its key as it is now. Throws a `CompletionError` when it must not be sent. */
  target(name: string): Promise<Target>
}

const isDeepSeek = (url: string): boolean => URL.parse(url)?.origin === new URL(DEEPSEEK_BASE_URL).origin

function baseUrlFromEnvironment(ctx: Context): string | undefined {
  const result = v.safeParse(v.optional(BaseUrl), readVariable(ctx, BASE_URL_VARIABLE))
  if (!result.success) throw new Error(`${BASE_URL_VARIABLE} ${result.issues[0].message}.`)
  return result.output
}

const chosenUrl = (ctx: Context, config: CompletionConfig) => config.baseUrl ?? baseUrlFromEnvironment(ctx)

export const defaultEndpointUrl = (ctx: Context, config: CompletionConfig): string =>
  chosenUrl(ctx, config) ?? DEEPSEEK_BASE_URL

/** Why dsh's own DeepSeek route may lead somewhere other than DeepSeek. Undefined if it is known to lead there. */
function doubtAboutRoute(ctx: Context): string | undefined {
  try {
    const routeUrl = deepSeekRouteUrl(ctx)
    if (routeUrl === undefined || isDeepSeek(routeUrl)) return undefined
    return `dsh's DeepSeek route goes to ${URL.parse(routeUrl)?.host ?? 'a gateway'}`
  } catch {
    return 'dsh does not say where its DeepSeek route goes'
  }
}

/**
 * When dsh reaches DeepSeek through a gateway, the key is the gateway's, and the user may not want their text to bypass
 * it. So nothing goes to DeepSeek itself unless the user sets the URL.
 */
function refuseBehindGateway(ctx: Context): void {
  const doubt = doubtAboutRoute(ctx)
  if (!doubt) return
  const message = `${doubt}, so nothing was sent to DeepSeek itself. Set completion.baseUrl in cordis.patch.yml to the completions endpoint that you want.`
  throw new CompletionError({ code: 'INVALID_REQUEST', message })
}

/**
 * A user may have put the key itself in `apiKeyRef`, and dsh logs this message. So the message quotes `apiKeyRef` only
 * if it looks like a variable's name.
 */
function missingKey(apiKeyRef: string): CompletionError {
  const name = /^[A-Z]+\d*(_[A-Z]*\d*)*$/.test(apiKeyRef)
    ? apiKeyRef
    : 'the name in apiKeyRef, which is not for the key itself'
  const message = `No API key is stored as ${name}. Add it under Settings → Models, or set that variable before you start dsh.`
  return new CompletionError({ code: 'MISSING_CREDENTIAL', message })
}

export function openEndpoints(ctx: Context, config: CompletionConfig): Endpoints {
  const isChosen = chosenUrl(ctx, config) !== undefined
  const userAgent = config.attribution ?? readVariable(ctx, 'DSH_COMPLETION_ATTRIBUTION') ?? `dsh-promptlab/${VERSION}`
  const endpoints = new Map<string, CompletionConfig['endpoints'][string]>([
    [DEFAULT_ENDPOINT, { baseUrl: defaultEndpointUrl(ctx, config), model: config.model, apiKeyRef: config.apiKeyRef }],
    ...Object.entries(config.endpoints),
  ])

  async function target(name: string): Promise<Target> {
    const endpoint = endpoints.get(name)
    if (!endpoint) {
      const message = `There is no endpoint "${name}" in completion.endpoints. Choose one of: ${[...endpoints.keys()].join(', ')}.`
      throw new CompletionError({ code: 'INVALID_REQUEST', message })
    }
    if (name === DEFAULT_ENDPOINT && !isChosen) refuseBehindGateway(ctx)
    const { baseUrl } = endpoint
    const apiKeyRef = endpoint.apiKeyRef ?? (isDeepSeek(baseUrl) ? 'DEEPSEEK_API_KEY' : undefined)
    const apiKey = apiKeyRef && (await readCredential(ctx, apiKeyRef))
    if (apiKeyRef && !apiKey) throw missingKey(apiKeyRef)
    return { baseUrl, apiKey, apiKeyRef, userAgent, stallMs: config.stallTimeoutMs }
  }

  const list = [...endpoints].map(([name, { baseUrl, model }]) => ({ name, host: new URL(baseUrl).host, model }))
  return { list, target }
}
