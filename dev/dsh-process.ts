// Starts a real dsh as a child process.
import { type ChildProcess, type ChildProcessByStdio, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Readable } from 'node:stream'
import type { DshAddress } from './dsh-api.ts'
import type { Endpoint } from './endpoint/index.ts'
import { scratch } from './paths.ts'
import { dshBin, MIDDLE, OLDEST } from './releases.ts'
import { until } from './until.ts'

const READY = /dsh web: (http:\S+)/

interface DshOptions {
  release?: string
  /** dsh's whole environment: nothing is inherited. */
  env: NodeJS.ProcessEnv
  cwd: string
  port?: number | string
  args?: string[]
  nodeArgs?: string[]
}

interface Login extends DshAddress {
  /** The address that a browser opens to log in. */
  loginUrl: string
}

export interface DshProcess extends Login {
  child: ChildProcessByStdio<null, Readable, Readable>
  exited: Promise<unknown>
  /** The time from the spawn until dsh printed its URL. */
  bootMs?: number
  /** All that dsh has printed so far, on both streams. */
  output(): string
  stop(signal?: NodeJS.Signals): Promise<unknown>
}

// No dsh outlives this process. A signal would skip the `exit` event, so it becomes an exit unless it has another listener.
const running = new Set<ChildProcess>()
process.on('exit', () => running.forEach((child) => child.kill('SIGKILL')))
for (const signal of ['SIGINT', 'SIGTERM'])
  process.on(signal, () => process.listenerCount(signal) === 1 && process.exit(1))

/** The variables, and the arguments of `spawnDsh`, that point every address that dsh might call at `endpoint`. */
export function onLoopback(
  endpoint: Pick<Endpoint, 'url'>,
  release: string,
  moreRows: object[] = [],
): Required<Pick<DshOptions, 'env' | 'args'>> {
  const env = { DEEPSEEK_BASE_URL: endpoint.url, DEEPSEEK_SEARCH_BASE_URL: endpoint.url }
  if ([MIDDLE, OLDEST].includes(release)) return { env, args: [] }
  // No variable sets the address of dsh's search and fetch API, so a patch file does. It also dismisses the welcome
  // notice: dsh would store that in the profile's own patch file, which tests overwrite.
  const rows = [
    { id: 'web-deepseek-api', config: { apiKeyEnv: 'DEEPSEEK_API_KEY', baseURL: endpoint.url } },
    { id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } },
  ]
  const patch = join(scratch(), 'loopback.yml')
  writeFileSync(patch, JSON.stringify([...rows, ...moreRows]))
  return { env, args: ['--patch', patch] }
}

/** The lines of dsh's output that report a fault, except that of office-to-pdf, which 0.2.1's wheel cannot load. */
export const faultsIn = (output: string): string[] =>
  output
    .replace(/^dsh: warning: 1 entry did not activate\noffice-to-pdf .*\n( +at .*\n)*/gm, '')
    .split('\n')
    .filter((line) => /error|warning|failed|threw|not applied/i.test(line))

/** From 0.1.5 on, dsh prints a URL with a token, which it exchanges for the cookie that its API asks for. */
export async function logIn(printed: string): Promise<Login> {
  const { origin, search } = new URL(printed)
  if (!search) return { url: printed, loginUrl: printed }
  const { headers } = await fetch(printed, { redirect: 'manual' })
  return { url: origin, loginUrl: printed, cookie: headers.getSetCookie()[0].split(';')[0] }
}

/** Boots the real dsh with exactly this environment, and resolves once it has printed its URL. */
export async function spawnDsh({
  release,
  env,
  cwd,
  port = 0,
  args = [],
  nodeArgs = [],
}: DshOptions): Promise<DshProcess> {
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
  // The boot is timed by a listener, because `until` would round the time up to its polling interval.
  let bootMs: number | undefined
  child.stdout.on('data', () => READY.test(output) && (bootMs ??= performance.now() - spawnedAt))
  const printed = await until(
    () => {
      if (!running.has(child)) throw new Error(`dsh exited while booting:\n${output}`)
      return READY.exec(output)?.[1]
    },
    'dsh to boot',
    90_000,
  )
  const stop = (signal: NodeJS.Signals = 'SIGTERM') => (child.kill(signal), exited)
  return { ...(await logIn(printed)), child, exited, bootMs, output: () => output, stop }
}
