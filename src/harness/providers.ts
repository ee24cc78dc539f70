// Where dsh's providers send their calls. No call or log of dsh names a host, so this reads the providers' settings.
import { createHash } from 'node:crypto'
import type { Context } from './context.ts'
import { DEEPSEEK_ROUTES, describeProvider, readVariable } from './environment.ts'

const DEEPSEEK_ORIGIN = 'https://api.deepseek.com'
/** Providers of dsh's catalog whose address comes from variables. Only dsh 0.2.1 and later say from which. */
const FROM_VARIABLES = /azure|bedrock|vertex|cloudflare/

/** The scheme, name and port of a URL. Its path and user are left out, as they may hold a key. */
export function hostOfUrl(url: string): string | undefined {
  const parsed = URL.parse(url)
  return parsed?.host ? `${parsed.protocol}//${parsed.host}` : undefined
}

/** A name for the host that `provider` calls now, which changes whenever the host does. Undefined if dsh cannot say. */
export function hostOfProvider(ctx: Context, provider: string): string | undefined {
  const described = describeProvider(ctx, provider)
  if (!described) return undefined
  const { declared, baseURLEnv, defaultBaseURL } = described
  const url = described.url ?? (DEEPSEEK_ROUTES.includes(provider) ? DEEPSEEK_ORIGIN : defaultBaseURL)
  if (baseURLEnv) {
    const address = JSON.stringify([url, ...baseURLEnv.map((name) => readVariable(ctx, name))])
    return `catalog:${provider}:${createHash('sha256').update(address).digest('hex').slice(0, 16)}`
  }
  if (url !== undefined) return hostOfUrl(url)
  return declared === false && !FROM_VARIABLES.test(provider) ? `catalog:${provider}` : undefined
}
