import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratch } from './paths.ts'
import { dshBin, MIDDLE, OLDEST } from './releases.ts'
import { until } from './until.ts'

const READY = /dsh web: (http:\S+)/

const running = new Set()
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')))
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(1))

/** The variables, and the arguments of `spawnDsh`, that point every address that dsh might call at `endpoint`. */
export function onLoopback(endpoint, release, moreRows = []) {
  const env = { DEEPSEEK_BASE_URL: endpoint.url, DEEPSEEK_SEARCH_BASE_URL: endpoint.url }
  if ([MIDDLE, OLDEST].includes(release)) return { env, args: [] }
  // No variable names the address of dsh's search and fetch API. A patch of its own also keeps the notice dismissed
  // while tests rewrite the profile's, where dsh would store that.
  const rows = [
    { id: 'web-deepseek-api', config: { apiKeyEnv: 'DEEPSEEK_API_KEY', baseURL: endpoint.url } },
    { id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } },
  ]
  const patch = join(scratch(), 'loopback.yml')
  writeFileSync(patch, JSON.stringify([...rows, ...moreRows]))
  return { env, args: ['--patch', patch] }
}

/** What dsh has printed about a fault. The wheel of 0.2.1 lacks a package of dsh's own office converter. */
export const faultsIn = (output) =>
  output
    .replace(/^dsh: warning: 1 entry did not activate\noffice-to-pdf .*\n( +at .*\n)*/gm, '')
    .split('\n')
    .filter((line) => /error|warning|failed|threw|not applied/i.test(line))

/** From 0.1.5 on, dsh prints a URL with a token, which it exchanges for the cookie that its API asks for. */
export async function logIn(printed) {
  const { origin, search } = new URL(printed)
  if (!search) return { url: printed, loginUrl: printed }
  const { headers } = await fetch(printed, { redirect: 'manual' })
  return { url: origin, loginUrl: printed, cookie: headers.getSetCookie()[0].split(';')[0] }
}

/** Boots the real dsh with exactly this environment, and resolves once it has printed its URL. */
export async function spawnDsh({ release, env, cwd, port = 0, args = [], nodeArgs = [] }) {
  const command = [...nodeArgs, dshBin(release), '--profile', 'web', ...args, '--no-open', '--port', String(port)]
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
