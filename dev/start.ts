// `npm start`: a real dsh with the bundle, in a home of its own that is kept between starts.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { dshPlugin, packedBundle } from './bundle.ts'
import { addDemoSessions } from './demo-sessions.ts'
import { dshApi } from './dsh-api.ts'
import { type DshProcess, onLoopback, spawnDsh } from './dsh-process.ts'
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
// An older dsh cannot read what a newer one wrote, so each release has a home of its own.
const defaultHome = join(ROOT, release === CURRENT ? '.dsh-home' : `.dsh-home-${release.replace(/[^\w.-]/g, '_')}`)
// A relative `--home` starts from the folder in which the user ran npm, which npm keeps in INIT_CWD.
const home = resolve(process.env.INIT_CWD ?? '', options.home ?? defaultHome)
const workspace = join(home, 'demo-workspace')
const demoMark = join(home, 'demo-sessions-added')

// Fetches the release first, so that a wrong `--dsh` fails before the build.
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

/** Starts dsh in the user's environment. In the demo it calls only the demo endpoint, and `completionsUrl` if given. */
function boot(completionsUrl?: string): Promise<DshProcess> {
  const { env, args } = demo ? onLoopback(demo, release) : {}
  const demoEnv = demo && {
    ...env,
    DEEPSEEK_API_KEY: 'demo',
    DSH_COMPLETION_BETA_BASE_URL: completionsUrl || `${demo.url}/v1`,
  }
  return spawnDsh({
    release,
    args,
    env: { ...process.env, DSH_HOME: home, ...demoEnv },
    cwd: workspace,
    port: options.port,
  })
}

// A separate dsh writes the demo sessions, so that they never go to the user's own completions server.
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
