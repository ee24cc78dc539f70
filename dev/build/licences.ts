import { readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { BuildResult } from 'esbuild'
import { ROOT } from '../paths.ts'

/** The libraries are bundled in, and their licences ask that the notices travel with them. */
export async function writeLicences(builds: BuildResult[]): Promise<void> {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile!.inputs))
  const folders = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []))
  const notices = []
  for (const folder of [...folders].sort()) {
    const file = (await readdir(join(ROOT, folder))).find((name) => /^licen[cs]e/i.test(name))
    if (!file) throw new Error(`${folder} is bundled, but has no licence file.`)
    notices.push(`# ${folder.split('node_modules/').at(-1)}\n\n${await readFile(join(ROOT, folder, file), 'utf8')}`)
  }
  await writeFile(join(ROOT, 'lib', 'LICENSES.txt'), notices.join('\n\n'))
}
