// Runs the benchmarks one after another, so that none disturbs another. Arguments keep those whose name contains one.
import { spawnSync } from 'node:child_process'
import { globSync } from 'node:fs'
import { cpus } from 'node:os'
import { installedBundle } from '../../dev/bundle.ts'

const filters = process.argv.slice(2)
installedBundle()
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}`)
for (const file of globSync('test/bench/*.bench.ts').sort()) {
  if (filters.length > 0 && !filters.some((filter) => file.includes(filter))) continue
  console.log(`\n# ${file}`)
  if (spawnSync(process.execPath, ['--expose-gc', file], { stdio: 'inherit' }).status !== 0) process.exitCode = 1
}
