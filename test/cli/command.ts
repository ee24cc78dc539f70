import { spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { installedBundle } from '../../dev/bundle.ts'
import { scratch } from '../../dev/paths.ts'

export const CLI = join(installedBundle().home, 'profiles/web/node_modules/dsh-promptlab/lib/cli.js')
export const home = scratch()

export function save(path, content) {
  mkdirSync(dirname(join(home, path)), { recursive: true })
  writeFileSync(join(home, path), content)
  return path
}

const OPTIONS = { cwd: home, encoding: 'utf8', maxBuffer: 2 ** 26 }

export function run(args, { input, env } = {}) {
  const options = { ...OPTIONS, input, env: { DSH_HOME: home, ...env } }
  return spawnSync(process.execPath, [CLI, ...args.split(' ').filter(Boolean)], options)
}

/** Runs a line of `sh`, in which `promptlab` is the command. */
export function shell(line) {
  const env = { DSH_HOME: home, PATH: process.env.PATH, NODE: process.execPath, CLI }
  return spawnSync('sh', ['-c', `promptlab() { "$NODE" "$CLI" "$@"; }; ${line}`], { ...OPTIONS, env })
}
