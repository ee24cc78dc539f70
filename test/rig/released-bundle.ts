import { execFileSync } from 'node:child_process'
import { globSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { ARTIFACTS, ROOT, scratch } from '../../dev/paths.ts'

/** The tarball of dsh-promptlab as it was at `commit`, built from the checkout's history on first use. */
export function releasedBundle(commit) {
  const folder = join(ARTIFACTS, 'released', commit)
  const find = () => globSync(join(folder, '*.tgz'))[0]
  if (find()) return find()
  const cwd = scratch()
  const run = (command, ...args) => execFileSync(command, args, { cwd, stdio: 'pipe', timeout: 300_000 })
  mkdirSync(folder, { recursive: true })
  run('git', '-C', ROOT, 'archive', '--output', join(cwd, 'source.tar'), commit)
  run('tar', '-xf', 'source.tar')
  run('npm', 'ci', '--include=dev', '--ignore-scripts')
  run('npm', 'pack', '--pack-destination', folder)
  return find()
}
