import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { DSH_BIN } from './paths.ts'
import { until } from './until.ts'

const READY = /dsh web: (http:\S+)/

const running = new Set()
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')))
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(1))

/** Newer dsh prints a URL with a token, which it exchanges for the cookie that its API asks for. */
async function logIn(printed) {
  const { origin, search } = new URL(printed)
  if (!search) return { url: printed }
  const { headers } = await fetch(printed, { redirect: 'manual' })
  return { url: origin, cookie: headers.getSetCookie()[0].split(';')[0] }
}

/** Boots the real dsh with exactly this environment, and resolves once it has printed its URL. */
export async function spawnDsh({ bin = DSH_BIN, env, cwd, port = 0, args = [], nodeArgs = [] }) {
  const command = [...nodeArgs, bin, '--profile', 'web', '--no-open', '--port', String(port), ...args]
  const spawnedAt = performance.now()
  const child = spawn(process.execPath, command, {
    cwd,
    env: { ...env, DSH_TELEMETRY_DISABLED: '1' },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  running.add(child)
  const exited = once(child, 'close').then(() => running.delete(child))
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', (text) => (output += text))
  // Polling would round the time up to its interval.
  let bootMs
  child.stdout.on('data', () => READY.test(output) && (bootMs ??= performance.now() - spawnedAt))
  const printed = await until(
    () => {
      if (!running.has(child)) throw new Error(`dsh exited while booting:\n${output}`)
      return READY.exec(output)?.[1]
    },
    'dsh to boot',
    90_000,
  )
  const stop = (signal = 'SIGTERM') => (child.kill(signal), exited)
  return { ...(await logIn(printed)), child, exited, bootMs, output: () => output, stop }
}
