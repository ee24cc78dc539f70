import type { Context } from './context.ts'

type Found = { value: string } | undefined

/** A variable as dsh sees it, which includes its `.env` files. An empty one counts as unset. */
export function readVariable(ctx: Context, name: string): string | undefined {
  const launch = ctx.get<{ get(name: string): Found }>('launchEnvironment')
  return (launch ? launch.get(name)?.value : process.env[name]) || undefined
}

/** Read on every request, so that a key entered in dsh's Settings works at once. */
export async function readCredential(ctx: Context, ref: string): Promise<string | undefined> {
  const credentials = ctx.get<{ resolve(ref: string): Promise<Found> }>('credentials')
  return (credentials ? (await credentials.resolve(ref))?.value : readVariable(ctx, ref))?.trim() || undefined
}

interface ProviderDirectory {
  listConfigurableProviders?(): { provider: string; settingsNs?: string }[]
}

interface Settings {
  describe(): { ns: string; value?: { baseURL?: string } }[]
}

/** Where dsh's own DeepSeek route was pointed, if the user has set that at all. */
export function deepSeekRouteUrl(ctx: Context): string | undefined {
  const providers = ctx.get<ProviderDirectory>('llm')?.listConfigurableProviders?.()
  const namespace = providers?.find(({ provider }) => provider === 'deepseek-official')?.settingsNs
  const section = ctx
    .get<Settings>('settings')
    ?.describe()
    .find(({ ns }) => ns === namespace)
  return section?.value?.baseURL ?? readVariable(ctx, 'DEEPSEEK_BASE_URL')
}
