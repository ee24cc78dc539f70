// Where dsh's providers send their calls. No call or log of dsh names a host, so this reads the providers' settings.
import { createHash } from 'node:crypto'
import { type Context, requireService } from './context.ts'
import { readVariable } from './environment.ts'

const DEEPSEEK_ROUTE = 'deepseek-official'
const DEEPSEEK_ROUTES = [DEEPSEEK_ROUTE, 'deepseek-account']
const DEEPSEEK_ORIGIN = 'https://api.deepseek.com'
/**
 * Providers of dsh's catalog whose address comes from environment variables. Only dsh 0.2.1 and later name those
 * variables.
 */
const FROM_VARIABLES = /azure|bedrock|vertex|cloudflare/

interface Listing {
  provider: string
  settingsNs?: string
  settingsPath?: string[]
  /** False for a provider of dsh's own catalog. */
  declared?: boolean
  defaultBaseURL?: string
  baseURLEnv?: string[]
}

interface Llm {
  listConfigurableProviders?(): Listing[]
  listProviders?(): { id: string }[]
}

type Section = { [member: string]: Section | undefined } & { baseURL?: string }

interface Settings {
  describe?(): { ns: string; value?: Section }[]
}

/** A provider's listing, with the URL that the user has set for it, if any. Undefined if dsh cannot say. */
function describeProvider(ctx: Context, provider: string): (Listing & { url?: string }) | undefined {
  const listing = ctx
    .get<Llm>('llm')
    ?.listConfigurableProviders?.()
    .find((each) => each.provider === provider)
  if (!listing?.settingsNs) return undefined
  const section = ctx
    .get<Settings>('settings')
    ?.describe?.()
    .find(({ ns }) => ns === listing.settingsNs)
  const profile = (listing.settingsPath ?? []).reduce((parent, member) => parent?.[member], section?.value)
  if (!profile) return undefined
  const inherited = DEEPSEEK_ROUTES.includes(provider) ? readVariable(ctx, 'DEEPSEEK_BASE_URL') : undefined
  return { ...listing, url: profile.baseURL ?? inherited }
}

/** Where dsh's own DeepSeek route was pointed, if the user has set that at all. Throws if dsh cannot say. */
export function deepSeekRouteUrl(ctx: Context): string | undefined {
  const route = describeProvider(ctx, DEEPSEEK_ROUTE)
  if (route) return route.url
  const providers = requireService<Llm>(ctx, 'llm').listProviders?.()
  if (providers?.every(({ id }) => id !== DEEPSEEK_ROUTE)) return readVariable(ctx, 'DEEPSEEK_BASE_URL')
  throw new Error('dsh does not say where its own DeepSeek route goes.')
}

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
