import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { build } from 'esbuild'
import type { presetOf } from '../../src/harness/modes.ts'
import { ROOT } from '../paths.ts'
import { forDsh } from './targets.ts'

const SOURCE = `
  import { MODES } from './src/features/index.ts'
  import { presetOf } from './src/harness/modes.ts'
  export default MODES.map(presetOf)`

/** Up to 0.1.5, dsh reads a mode from a folder. Each mode has a root of its own, so that it can be switched alone. */
export async function writePresetFolders(): Promise<void> {
  const { outputFiles } = await build({ ...forDsh, stdin: { contents: SOURCE, resolveDir: ROOT }, write: false })
  const presets: { default: ReturnType<typeof presetOf>[] } = await import(
    `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
  )
  for (const { id, plugins, ...metadata } of presets.default) {
    const folder = join(ROOT, 'lib', 'presets', id, id)
    await mkdir(folder, { recursive: true })
    // JSON is YAML.
    await writeFile(join(folder, 'preset.yml'), JSON.stringify(metadata, null, 2))
    await writeFile(join(folder, 'agent.cordis.yml'), JSON.stringify(plugins, null, 2))
  }
}
