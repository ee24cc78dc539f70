import { execFileSync } from 'node:child_process'
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ARTIFACTS, DSH_BIN, ROOT } from './paths.ts'

const run = (command, args, options) =>
  execFileSync(command, args, { stdio: 'pipe', encoding: 'utf8', timeout: 300_000, ...options })

/** `dsh plugin --profile web …` in the given home. */
export function dshPlugin(home, ...args) {
  const env = { ...process.env, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' }
  mkdirSync(home, { recursive: true })
  return run(process.execPath, [DSH_BIN, 'plugin', '--profile', 'web', ...args], { env, cwd: home })
}

/** Builds and packs the bundle into `folder`. */
export function pack(folder) {
  mkdirSync(folder, { recursive: true })
  const name = run('npm', ['pack', '--silent', '--pack-destination', folder], {
    cwd: ROOT,
    shell: process.platform === 'win32',
  })
  return join(folder, name.trim().split('\n').at(-1))
}

function newestSource() {
  const files = globSync(['{src,client,locale}/**', 'build.mjs', 'package.json', 'cordis.patch.yml'], { cwd: ROOT })
  return Math.max(...files.map((file) => statSync(join(ROOT, file)).mtimeMs))
}

/** The tarball of the current source, and a dsh home that has it installed, for tests to copy. Also refreshes `lib/`. */
export function installedBundle() {
  const folder = join(ARTIFACTS, 'bundle')
  const stamp = join(folder, 'stamp.json')
  const source = `${DSH_BIN} ${newestSource()}`
  const known = existsSync(stamp) && existsSync(join(ROOT, 'lib')) && JSON.parse(readFileSync(stamp, 'utf8'))
  if (known.source === source) return known
  rmSync(folder, { recursive: true, force: true })
  const bundle = { source, tarball: pack(folder), home: join(folder, 'home') }
  dshPlugin(bundle.home, 'add', bundle.tarball)
  writeFileSync(stamp, JSON.stringify(bundle))
  return bundle
}
