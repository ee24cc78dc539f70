// Plain JavaScript, because `launch.mjs` imports it before it has checked Node's version.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

const INSTALL_TIMEOUT_MS = 600_000

/**
 * Runs `command` in `folder`, unless it has already succeeded with this lockfile.
 * @param {string} folder
 * @param {string} lockfile
 * @param {string} command
 */
export function installLocked(folder, lockfile, command) {
  // A `node_modules` that is a link belongs to another checkout, and installing would empty it.
  if (lstatSync(join(folder, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return
  const stamp = join(folder, 'node_modules', '.installed')
  const wanted = createHash('sha256')
    .update(readFileSync(join(folder, lockfile)))
    .digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  console.log(`Installing the development tools: ${command}`)
  const { status } = spawnSync(command, { cwd: folder, shell: true, stdio: 'inherit', timeout: INSTALL_TIMEOUT_MS })
  if (status !== 0) throw new Error(`"${command}" failed in ${folder}.`)
  writeFileSync(stamp, wanted)
}
