import { execFileSync } from 'node:child_process'
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ARTIFACTS, ROOT } from './paths.ts'
import { chosenRelease, dshBin } from './releases.ts'

const run = (command, args, options) =>
  execFileSync(command, args, { stdio: 'pipe', encoding: 'utf8', timeout: 300_000, ...options })

/** `dsh plugin --profile web …` in the given home. */
export function dshPlugin(home, args, release) {
  const env = { ...process.env, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' }
  mkdirSync(home, { recursive: true })
  return run(process.execPath, [dshBin(release), 'plugin', '--profile', 'web', ...args], { env, cwd: home })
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
  const files = globSync(['{src,client,locale,dev/build}/**', 'build.mjs', 'package.json', 'cordis.patch.yml'], {
    cwd: ROOT,
  })
  return Math.max(...files.map((file) => statSync(join(ROOT, file)).mtimeMs))
}

const FOLDER = join(ARTIFACTS, 'bundle')

/** The tarball of the current source. Making it also refreshes `lib/`. */
export function packedBundle() {
  const stamp = join(FOLDER, 'stamp.json')
  const source = newestSource()
  const known = existsSync(stamp) && existsSync(join(ROOT, 'lib')) && JSON.parse(readFileSync(stamp, 'utf8'))
  // A run of the tests keeps the bundle that it started with, so that an edit cannot remove it from under them.
  if (known.source === source || (known && process.env.PROMPTLAB_KEEP_BUNDLE)) return known.tarball
  rmSync(FOLDER, { recursive: true, force: true })
  const tarball = pack(FOLDER)
  writeFileSync(stamp, JSON.stringify({ source, tarball }))
  return tarball
}

/** That tarball, and a home in which `release` has installed it, for tests to copy. */
export function installedBundle(release = chosenRelease()) {
  const tarball = packedBundle()
  const home = join(FOLDER, `home-${release.replace(/[^\w.-]/g, '_')}`)
  if (!existsSync(join(home, 'profiles/web/node_modules/dsh-promptlab'))) dshPlugin(home, ['add', tarball], release)
  return { tarball, home }
}
