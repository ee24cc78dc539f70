import { rm } from 'node:fs/promises'
import { build } from 'esbuild'
import { buildClient } from './dev/build/client.ts'
import { writeLicences } from './dev/build/licences.ts'
import { writePresetFolders } from './dev/build/presets.ts'
import { forBrowser, forDsh, forNode } from './dev/build/targets.ts'

await rm(new URL('lib', import.meta.url), { recursive: true, force: true })
const builds = await Promise.all([
  // The host plugin, and the row that each mode's preset holds. Their common code is one chunk.
  build({ ...forDsh, entryPoints: { index: 'src/index.ts', mode: 'src/mode-row.ts' }, splitting: true }),
  // The CLI. Its first file only checks Node's version, and each command is a chunk that is loaded when it runs.
  build({ ...forNode, entryPoints: { cli: 'src/cli/bin.ts' }, splitting: true, chunkNames: 'cli-[name]-[hash]' }),
  // The client file, and a script of each feature's large views.
  buildClient(),
  // The player that an exported replay embeds.
  build({ ...forBrowser, entryPoints: { player: 'client/features/theater/standalone.tsx' } }),
  // The worker that unpacks a log which is dropped on the Theater.
  build({ ...forBrowser, entryPoints: { 'zstd-worker': 'client/features/theater/zstd-worker.ts' } }),
])
await Promise.all([writePresetFolders(), writeLicences(builds.flat())])
