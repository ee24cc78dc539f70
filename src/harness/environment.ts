import { type Context, requireService } from './context.ts'

type Found = { value: string } | undefined

/** A variable as dsh sees it, which includes its `.env` files. An empty one counts as unset. */
export function readVariable(ctx: Context, name: string): string | undefined {
  return requireService<{ get(name: string): Found }>(ctx, 'launchEnvironment').get(name)?.value || undefined
}

/** A key from dsh's credentials. Call it for every request, so that a key entered in dsh's Settings works at once. */
export async function readCredential(ctx: Context, ref: string): Promise<string | undefined> {
  const credentials = requireService<{ resolve(ref: string): Promise<Found> }>(ctx, 'credentials')
  return (await credentials.resolve(ref))?.value.trim() || undefined
}
