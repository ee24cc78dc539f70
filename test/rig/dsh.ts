import { cpSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { installedBundle } from '../../dev/bundle.ts'
import { dshApi } from '../../dev/dsh-api.ts'
import { onLoopback, spawnDsh } from '../../dev/dsh-process.ts'
import { startEndpoint } from '../../dev/endpoint/index.ts'
import { scratch } from '../../dev/paths.ts'
import { chosenRelease } from '../../dev/releases.ts'
import { until } from '../../dev/until.ts'
import { isLean, UNMET_PANELS } from './lean.ts'

export const API_KEY = ['sk', 'rig0123456789abcdef0123456789abcd'].join('-')

/** dsh 0.2.1 applies an edit once its file has been quiet for two seconds, which a test of many edits cannot afford. */
const QUICK_WATCHER = {
  id: 'hmr',
  config: { root: [], awaitWriteFinish: { stabilityThreshold: 40, pollInterval: 10 } },
}

/**
 * The real dsh with the packed bundle, in a scratch home, talking only to a fake endpoint of its own.
 * `config` (a value, or a function of the endpoint) is our row's; `patch` (likewise) holds further profile rows; an `env` entry of
 * `undefined` unsets that variable. `home` replaces the installed home: an empty folder gives stock dsh.
 */
export async function startDsh({
  config,
  patch = [],
  env = {},
  release = chosenRelease(),
  args = [],
  nodeArgs = [],
  home,
  workspacePath = scratch(),
  paceMs,
  stockWatcher = false,
} = {}) {
  const endpoint = await startEndpoint({ paceMs })
  if (!home) cpSync(installedBundle(release).home, (home = scratch()), { recursive: true, verbatimSymlinks: true })
  if (typeof patch === 'function') patch = patch(endpoint)
  const loopback = onLoopback(endpoint, release, [
    ...(stockWatcher ? [] : [QUICK_WATCHER]),
    ...(isLean ? UNMET_PANELS : []),
  ])
  const fullEnv = {
    PATH: process.env.PATH,
    HOME: scratch(),
    TMPDIR: scratch(),
    DSH_HOME: home,
    DEEPSEEK_API_KEY: API_KEY,
    ...loopback.env,
    DSH_COMPLETION_BETA_BASE_URL: `${endpoint.url}/v1`,
    ...env,
  }

  function writePatch(rowConfig, rows) {
    const value = typeof rowConfig === 'function' ? rowConfig(endpoint) : rowConfig
    const file = join(home, 'profiles', 'web', 'cordis.patch.yml')
    writeFileSync(`${file}.new`, JSON.stringify([...(value ? [{ id: 'promptlab', config: value }] : []), ...rows]))
    renameSync(`${file}.new`, file)
  }

  if (config || patch.length > 0) writePatch(config, patch)
  // A larger young heap saves a fifth of a boot's processor time. Benchmarks run dsh as users do.
  if (process.env.PROMPTLAB_KEEP_BUNDLE) nodeArgs = ['--min-semi-space-size=64', ...nodeArgs]
  const boot = (port) =>
    spawnDsh({ release, env: fullEnv, cwd: workspacePath, port, args: [...loopback.args, ...args], nodeArgs })
  let server = await boot(0)
  const { url, cookie } = server
  const api = dshApi({ url, cookie }, workspacePath)
  if (loopback.args.length === 0) await api.skipWelcome()

  return {
    ...api,
    release,
    url,
    cookie,
    home,
    workspacePath,
    endpoint,
    loginUrl: () => server.loginUrl,
    output: () => server.output(),
    bootMs: () => server.bootMs,
    pid: () => server.child.pid,
    /** Edits the config live, and waits until `isApplied(status)` says that the edit is in force. */
    async configure(rowConfig, isApplied, rows = patch) {
      let writtenAt = 0
      const read = () => api.status().catch(() => undefined)
      const isSettled = (status) => status?.features && !JSON.stringify(status).includes('still starting')
      await until(async () => {
        // dsh's file watcher can drop an edit that closely follows another.
        if (Date.now() - writtenAt > (stockWatcher ? 6000 : 1000)) {
          writePatch(rowConfig, rows)
          writtenAt = Date.now()
        }
        const status = await read()
        return isSettled(status) && isApplied(status)
      }, `the config edit: ${isApplied}`)
    },
    /** Comes back on the same port, so that open pages reconnect. */
    async restart({ signal, whileDown } = {}) {
      await server.stop(signal)
      await whileDown?.()
      server = await boot(new URL(url).port)
    },
    async stop() {
      await server.stop()
      await endpoint.close()
    },
  }
}
