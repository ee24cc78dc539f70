// Packs dsh-promptlab from the source, and installs it in a dsh home.
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ARTIFACTS, ROOT } from './paths.ts'
import { chosenRelease, dshBin } from './releases.ts'
import { npmPack, run } from './run.ts'

/** `dsh plugin --profile web …` in the given home. */
export function dshPlugin(home: string, args: string[], release?: string): string {
  const env = { ...process.env, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' }
  mkdirSync(home, { recursive: true })
  return run(process.execPath, [dshBin(release), 'plugin', '--profile', 'web', ...args], { env, cwd: home })
}

/** Builds and packs the bundle into `folder`. */
export function pack(folder: string): string {
  mkdirSync(folder, { recursive: true })
  return join(folder, npmPack(ROOT, ['--pack-destination', folder]))
}

/** When a file that goes into the bundle last changed. */
function newestSource(): number {
  const files = globSync(['{src,client,locale,dev/build}/**', 'build.mjs', 'package.json', 'cordis.patch.yml'], {
    cwd: ROOT,
  })
  return Math.max(...files.map((file) => statSync(join(ROOT, file)).mtimeMs))
}

/** The last tarball that was packed, and the `newestSource()` of that moment. */
interface Stamp {
  source: number
  tarball: string
}

const FOLDER = join(ARTIFACTS, 'bundle')

/** The tarball of the current source. Making it also refreshes `lib/`. */
export function packedBundle(): string {
  const stamp = join(FOLDER, 'stamp.json')
  const source = newestSource()
  const known: Stamp | false =
    existsSync(stamp) && existsSync(join(ROOT, 'lib')) && JSON.parse(readFileSync(stamp, 'utf8'))
  // A run of the tests keeps the bundle that it started with, so that an edit cannot remove it from under them.
  if (known && (known.source === source || process.env.PROMPTLAB_KEEP_BUNDLE)) return known.tarball
  rmSync(FOLDER, { recursive: true, force: true })
  const tarball = pack(FOLDER)
  writeFileSync(stamp, JSON.stringify({ source, tarball }))
  return tarball
}

/** The tarball of the current source, and a home in which `release` has installed it, for tests to copy. */
export function installedBundle(release = chosenRelease()): { tarball: string; home: string } {
  const tarball = packedBundle()
  const home = join(FOLDER, `home-${release.replace(/[^\w.-]/g, '_')}`)
  if (!existsSync(join(home, 'profiles/web/node_modules/dsh-promptlab'))) dshPlugin(home, ['add', tarball], release)
  return { tarball, home }
}
