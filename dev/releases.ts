// The real dsh releases that the bundle runs on, and where each comes from.
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { installLocked } from './install.mjs'
import { ARTIFACTS } from './paths.ts'
import { SetupError, unpackWheel } from './wheel.ts'

export const CURRENT = '0.2.1-rc.2'
export const MIDDLE = '0.1.5-rc.1'
/** The last release whose packages are all on npm. The later ones come in a wheel, which needs Python. */
export const OLDEST = '0.1.0-rc.8'
export const RELEASES = [CURRENT, MIDDLE, OLDEST]

/** What `--dsh` or PROMPTLAB_DSH names: one of `RELEASES`, or the `lib/bin.js` of any other dsh. */
export const chosenRelease = (): string => process.env.PROMPTLAB_DSH || CURRENT

const BIN = 'node_modules/@deepseek-ai/dsh/lib/bin.js'

const wheelFolder = (release: string) => join(ARTIFACTS, 'dsh', release)
/** Whether the wheel of `release` has been fetched already. */
export const isAtHand = (release: string) => existsSync(wheelFolder(release))

/** The path of a release's `lib/bin.js`. The release is fetched on first use. */
export function dshBin(release = chosenRelease()): string {
  if (release === OLDEST) {
    const folder = join(import.meta.dirname, 'dsh')
    installLocked(folder, 'pnpm-lock.yaml', 'pnpm install --frozen-lockfile')
    return join(folder, BIN)
  }
  if (RELEASES.includes(release)) {
    if (!isAtHand(release)) unpackWheel(release, wheelFolder(release))
    return join(wheelFolder(release), BIN)
  }
  const path = resolve(process.env.INIT_CWD ?? '', release)
  if (path.endsWith('.js') && existsSync(path)) return path
  throw new SetupError(`--dsh takes ${RELEASES.join(', ')} or the path of a dsh's lib/bin.js, not "${release}".`)
}

/** The id of dsh's default model. */
export const flashModel = (release: string) => (release === OLDEST ? 'deepseek-v4-flash' : 'deepseek-flash')
