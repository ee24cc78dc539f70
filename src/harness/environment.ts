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

interface ProviderDirectory {
  listConfigurableProviders(): { provider: string; settingsNs?: string }[]
}

interface Settings {
  describe(): { ns: string; value?: { baseURL?: string } }[]
}

/** Where dsh's own DeepSeek route was pointed, if the user has set that at all. Throws if dsh cannot say. */
export function deepSeekRouteUrl(ctx: Context): string | undefined {
  const providers = requireService<ProviderDirectory>(ctx, 'llm').listConfigurableProviders()
  const namespace = providers.find(({ provider }) => provider === 'deepseek-official')?.settingsNs
  const section = ctx
    .get<Settings>('settings')
    ?.describe()
    .find(({ ns }) => ns === namespace)
  if (namespace && !section)
    throw new Error('dsh does not say where its own DeepSeek route goes, so nothing was sent. Set completion.baseUrl.')
  return section?.value?.baseURL ?? readVariable(ctx, 'DEEPSEEK_BASE_URL')
}
