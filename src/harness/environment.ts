import { type Context, requireService } from './context.ts'

type Found = { value: string } | undefined

/** A variable as dsh sees it, which includes its `.env` files. An empty one counts as unset. */
export function readVariable(ctx: Context, name: string): string | undefined {
  return requireService<{ get(name: string): Found }>(ctx, 'launchEnvironment').get(name)?.value || undefined
}

/** Read on every request, so that a key entered in dsh's Settings works at once. */
export async function readCredential(ctx: Context, ref: string): Promise<string | undefined> {
  const credentials = requireService<{ resolve(ref: string): Promise<Found> }>(ctx, 'credentials')
  return (await credentials.resolve(ref))?.value.trim() || undefined
}

const DEEPSEEK_ROUTE = 'deepseek-official'
export const DEEPSEEK_ROUTES = [DEEPSEEK_ROUTE, 'deepseek-account']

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
export function describeProvider(ctx: Context, provider: string): (Listing & { url?: string }) | undefined {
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
