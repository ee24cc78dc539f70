// `npm start`: the pinned dsh with the bundle, in a home of its own that is kept between starts.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { dshPlugin, installedBundle } from './bundle.ts'
import { addDemoSessions } from './demo-sessions.ts'
import { dshApi } from './dsh-api.ts'
import { spawnDsh } from './dsh-process.ts'
import { startEndpoint } from './endpoint/index.ts'
import { ROOT } from './paths.ts'

const { values: options } = parseArgs({
  options: { port: { type: 'string', default: '0' }, home: { type: 'string', default: join(ROOT, '.dsh-home') } },
})
// dsh runs in another folder, and npm has left the one in which the user typed the path.
const home = resolve(process.env.INIT_CWD ?? '', options.home)
const workspace = join(home, 'demo-workspace')
const demoMark = join(home, 'demo-sessions-added')

/** Only dsh's own variables are replaced, and every address that it might call is the demo's. */
const demoEnvironment = ({ url }) => ({
  DEEPSEEK_API_KEY: 'demo',
  DEEPSEEK_BASE_URL: url,
  DEEPSEEK_SEARCH_BASE_URL: url,
  DSH_COMPLETION_BETA_BASE_URL: process.env.DSH_COMPLETION_BETA_BASE_URL || `${url}/v1`,
})

console.log('Building and installing dsh-promptlab…')
const { tarball } = installedBundle()
// pnpm would keep the old code of a tarball with the same path and version.
if (existsSync(join(home, 'profiles/web/node_modules/dsh-promptlab'))) dshPlugin(home, 'remove', 'dsh-promptlab')
dshPlugin(home, 'add', tarball)
mkdirSync(workspace, { recursive: true })

const demo = process.env.DEEPSEEK_API_KEY ? undefined : await startEndpoint({ paceMs: 12 })
const env = { ...process.env, DSH_HOME: home, ...(demo && demoEnvironment(demo)) }
const dsh = await spawnDsh({ env, cwd: workspace, port: options.port })
dsh.child.stderr.pipe(process.stderr)
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => dsh.stop())

const api = dshApi(() => dsh.url, workspace)
await api.workspace()
if (demo && !existsSync(demoMark)) {
  console.log('Writing a few demo sessions…')
  await api.skipWelcome()
  await addDemoSessions(api, demo)
  writeFileSync(demoMark, '')
}

console.log(
  demo
    ? '\nNo DEEPSEEK_API_KEY is set, so answers come from the demo endpoint: a tiny n-gram model on this machine.'
    : '\nUsing DeepSeek with your DEEPSEEK_API_KEY.',
)
console.log(`dsh keeps its data in ${home}. Press Ctrl+C to stop.\n\n  Open ${dsh.url}\n`)
await dsh.exited
process.exit(dsh.child.exitCode ?? 1)
