import { readFile } from 'node:fs/promises'

/** The standalone player. The build puts it beside the host and CLI bundles, of which this code is a part. */
export function readPlayerSource(): Promise<string> {
  return readFile(new URL('./player.js', import.meta.url), 'utf8')
}
