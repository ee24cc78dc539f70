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
import { chosenRelease, CURRENT, dshBin, isAtHand, MIDDLE, OLDEST } from './releases.ts'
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

dshBin(release)
console.log('Building and installing dsh-promptlab…')
const tarball = packedBundle()
// pnpm would keep the old code of a tarball with the same path and version.
if (existsSync(join(home, 'profiles/web/node_modules/dsh-promptlab')))
  dshPlugin(home, ['remove', 'dsh-promptlab'], release)
dshPlugin(home, ['add', tarball], release)
mkdirSync(workspace, { recursive: true })

const demo = process.env.DEEPSEEK_API_KEY ? undefined : await startEndpoint({ paceMs: 12 })
const ownCompletions = process.env.DSH_COMPLETION_BETA_BASE_URL

/** In the demo only dsh's own variables are replaced, and every address that it might call is the demo's. */
function boot(completions) {
  const { env, args } = demo ? onLoopback(demo, release) : {}
  const demoEnv = demo && {
    ...env,
    DEEPSEEK_API_KEY: 'demo',
    DSH_COMPLETION_BETA_BASE_URL: completions || `${demo.url}/v1`,
  }
  return spawnDsh({
    release,
    args,
    env: { ...process.env, DSH_HOME: home, ...demoEnv },
    cwd: workspace,
    port: options.port,
  })
}

// In a boot of its own, so that a real completions server, which may be slow or down, is not asked for the demo.
if (demo && !existsSync(demoMark)) {
  console.log('Writing a few demo sessions…')
  const writer = await boot()
  const api = dshApi(writer, workspace)
  if ([MIDDLE, OLDEST].includes(release)) await api.skipWelcome()
  await addDemoSessions(api, demo)
  await writer.stop()
  writeFileSync(demoMark, '')
}

const dsh = await boot(ownCompletions)
dsh.child.stderr.pipe(process.stderr)
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => dsh.stop())

await dshApi(dsh, workspace).workspace()

console.log(
  demo
    ? '\nNo DEEPSEEK_API_KEY is set, so answers come from the demo endpoint: a tiny n-gram model on this machine.'
    : '\nUsing DeepSeek with your DEEPSEEK_API_KEY.',
)
if (ownCompletions) console.log('Playground Mode and Gemini Mode use the server in DSH_COMPLETION_BETA_BASE_URL.')
console.log(`dsh ${release} keeps its data in ${home}. Press Ctrl+C to stop.\n\n  Open ${dsh.loginUrl}\n`)
await dsh.exited
process.exit(dsh.child.exitCode ?? 1)
