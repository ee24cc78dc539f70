// `npm start`: a real dsh with the bundle, in a home of its own that is kept between starts.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { dshPlugin, packedBundle } from './bundle.ts'
import { addDemoSessions } from './demo-sessions.ts'
import { dshApi } from './dsh-api.ts'
import { onLoopback, spawnDsh } from './dsh-process.ts'
import { startEndpoint } from './endpoint/index.ts'
import { ROOT } from './paths.ts'
import { chosenRelease, CURRENT, dshBin, isAtHand, OLDEST } from './releases.ts'
import { findPython } from './wheel.ts'

const { values: options } = parseArgs({
  options: { port: { type: 'string', default: '0' }, home: { type: 'string' } },
})

let release = chosenRelease()
if (!process.env.PROMPTLAB_DSH && !isAtHand(CURRENT) && !findPython()) {
  console.log(`Getting dsh ${CURRENT} needs Python with pip, and there is none here, so this is dsh ${OLDEST}.`)
  release = OLDEST
}
// An older dsh cannot read what a newer one wrote, so only the current release has the plain name.
const defaultHome = join(ROOT, release === CURRENT ? '.dsh-home' : `.dsh-home-${release.replace(/[^\w.-]/g, '_')}`)
// dsh runs in another folder, and npm has left the one in which the user typed the path.
const home = resolve(process.env.INIT_CWD ?? '', options.home ?? defaultHome)
const workspace = join(home, 'demo-workspace')
const demoMark = join(home, 'demo-sessions-added')

/** Only dsh's own variables are replaced, and every address that it might call is the demo's. */
function demoSetup(endpoint) {
  const { env, args } = onLoopback(endpoint, release)
  const completions = process.env.DSH_COMPLETION_BETA_BASE_URL || `${endpoint.url}/v1`
  return { args, env: { ...env, DEEPSEEK_API_KEY: 'demo', DSH_COMPLETION_BETA_BASE_URL: completions } }
}

dshBin(release)
console.log('Building and installing dsh-promptlab…')
const tarball = packedBundle()
// pnpm would keep the old code of a tarball with the same path and version.
if (existsSync(join(home, 'profiles/web/node_modules/dsh-promptlab')))
  dshPlugin(home, ['remove', 'dsh-promptlab'], release)
dshPlugin(home, ['add', tarball], release)
mkdirSync(workspace, { recursive: true })

const demo = process.env.DEEPSEEK_API_KEY ? undefined : await startEndpoint({ paceMs: 12 })
const setup = demo ? demoSetup(demo) : { args: [] }
const env = { ...process.env, DSH_HOME: home, ...setup.env }
const dsh = await spawnDsh({ release, env, args: setup.args, cwd: workspace, port: options.port })
dsh.child.stderr.pipe(process.stderr)
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => dsh.stop())

const api = dshApi(dsh, workspace)
await api.workspace()
if (demo && !existsSync(demoMark)) {
  console.log('Writing a few demo sessions…')
  if (setup.args.length === 0) await api.skipWelcome()
  await addDemoSessions(api, demo)
  writeFileSync(demoMark, '')
}

console.log(
  demo
    ? '\nNo DEEPSEEK_API_KEY is set, so answers come from the demo endpoint: a tiny n-gram model on this machine.'
    : '\nUsing DeepSeek with your DEEPSEEK_API_KEY.',
)
console.log(`dsh ${release} keeps its data in ${home}. Press Ctrl+C to stop.\n\n  Open ${dsh.loginUrl}\n`)
await dsh.exited
process.exit(dsh.child.exitCode ?? 1)
