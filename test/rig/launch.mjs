// Installs the rig's tools when their lockfiles changed, then runs a script on the rig's Node.
// This file alone has to work on Node 20.
import { spawn, spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, lstatSync, readFileSync, writeFileSync } from 'node:fs'
import { constants } from 'node:os'
import { delimiter, join } from 'node:path'

const INSTALL_TIMEOUT_MS = 600_000
const rig = import.meta.dirname
const bin = join(rig, 'node_modules', '.bin')
const rigEnv = { ...process.env, PATH: bin + delimiter + process.env.PATH }

function install(folder, lockfile, command, env) {
  // A linked folder belongs to another checkout, and installing would empty it.
  if (lstatSync(join(folder, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return
  const stamp = join(folder, 'node_modules', '.installed')
  const wanted = createHash('sha256')
    .update(readFileSync(join(folder, lockfile)))
    .digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return
  console.log(`Installing the rig: ${command}`)
  const { status } = spawnSync(command, {
    cwd: folder,
    env,
    shell: true,
    stdio: 'inherit',
    timeout: INSTALL_TIMEOUT_MS,
  })
  if (status !== 0) {
    console.error(`"${command}" failed in ${folder}.`)
    process.exit(1)
  }
  writeFileSync(stamp, wanted)
}

install(rig, 'package-lock.json', 'npm ci --include=dev --ignore-scripts=false --loglevel=error', process.env)
install(join(rig, 'dsh'), 'pnpm-lock.yaml', 'pnpm install --frozen-lockfile', rigEnv)

const node = join(rig, 'node_modules', 'node', 'bin', process.platform === 'win32' ? 'node.exe' : 'node')
const child = spawn(node, process.argv.slice(2), { env: rigEnv, stdio: 'inherit' })
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal))
child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
