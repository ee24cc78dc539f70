import { readFile } from 'node:fs/promises'

type ScriptName = `views-${string}` | 'player' | 'zstd-worker'

/** A browser script. The build puts them beside the host and CLI bundles, of which this code is a part. */
export function readScript(name: ScriptName): Promise<string> {
  return readFile(new URL(`./${name}.js`, import.meta.url), 'utf8')
}

export async function scriptResponse(name: ScriptName): Promise<Response> {
  return new Response(await readScript(name), { headers: { 'content-type': 'text/javascript; charset=utf-8' } })
}
