import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { dshPlugin, installedBundle } from '../../dev/bundle.ts'
import { dshApi } from '../../dev/dsh-api.ts'
import { logIn } from '../../dev/dsh-process.ts'
import { ROOT, scratch } from '../../dev/paths.ts'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { CURRENT } from '../../dev/releases.ts'
import { until } from '../../dev/until.ts'
import { startDsh } from '../rig/dsh.ts'

const statesOf = (status) => [...new Set(Object.values(status.features).map(({ state }) => state))]

function installAndComplete(...spec) {
  const home = scratch()
  dshPlugin(home, ['add', ...spec])
  return completeIn(home)
}

async function completeIn(home) {
  const dsh = await startDsh({ home })
  try {
    assert.equal(statesOf(await dsh.status()), ['on'])
    dsh.endpoint.script({ text: ' world' })
    assert.is((await dsh.turn(await dsh.createSession(PLAYGROUND), 'Hello')).text, ' world')
    assert.match(await (await dsh.request('/')).text(), 'dsh-promptlab')
  } finally {
    await dsh.stop()
  }
}

test('no lockfile holds a download address', () => {
  for (const file of ['package-lock.json', 'dev/package-lock.json', 'dev/dsh/pnpm-lock.yaml']) {
    assert.not.match(readFileSync(join(ROOT, file), 'utf8'), /"resolved"|tarball:/, file)
  }
})

test('it installs from the tarball', () => installAndComplete(installedBundle().tarball))

test('it installs from a folder', () => {
  const folder = scratch()
  execFileSync('tar', ['-xzf', installedBundle().tarball, '-C', folder])
  return installAndComplete(join(folder, 'package'))
})

test('it installs by hand, without pnpm', async () => {
  const home = scratch()
  await (await startDsh({ home })).stop()
  const [folder, manifestPath] = ['node_modules/dsh-promptlab', 'package.json'].map((path) =>
    join(home, 'profiles/web', path),
  )
  mkdirSync(folder, { recursive: true })
  execFileSync('tar', ['-xzf', installedBundle().tarball, '-C', folder, '--strip-components=1'])
  const manifest = JSON.parse(readFileSync(manifestPath, 'utf8'))
  manifest.dsh.profile.bundles.push('dsh-promptlab')
  writeFileSync(manifestPath, JSON.stringify(manifest))
  await completeIn(home)
})

test('it installs from a git URL, which builds it', () => {
  const repository = scratch()
  const sources = [
    'package.json',
    'package-lock.json',
    'cordis.patch.yml',
    'build.mjs',
    'tsconfig.json',
    '.gitignore',
    'src',
    'client',
    'dev/build',
    'dev/paths.ts',
    'locale',
  ]
  for (const source of sources) cpSync(join(ROOT, source), join(repository, source), { recursive: true })
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args], {
      cwd: repository,
      stdio: 'pipe',
    })
  git('init')
  git('add', '.')
  git('commit', '-m', 'The sources')
  const url = `git+${pathToFileURL(repository)}`
  return installAndComplete(url, `--allow-build=dsh-promptlab@${url}`)
})

async function sessionsOfOneStart(home, env) {
  const child = spawn(process.execPath, [join(ROOT, 'dev/start.ts'), '--home', home], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  let output = ''
  child.stdout.on('data', (text) => (output += text))
  try {
    const url = await until(() => /Open (http:\S+)/.exec(output)?.[1], 'npm start', 150_000)
    assert.match(output, 'demo endpoint')
    assert.match(output, `dsh ${CURRENT} keeps`)
    const dsh = dshApi(await logIn(url))
    assert.equal(statesOf(await dsh.status()), ['on'])
    return (await dsh.rpc('session.list')).items.map(({ sessionId }) => sessionId).sort()
  } finally {
    child.kill('SIGINT')
    await once(child, 'exit')
  }
}

test('npm start brings up the demo, keeps its home, and leaves ~/.dsh alone', async () => {
  const [home, userHome] = [scratch(), scratch()]
  const startOnce = () =>
    sessionsOfOneStart(home, { PATH: process.env.PATH, HOME: userHome, PROMPTLAB_KEEP_BUNDLE: '1' })
  const first = await startOnce()
  assert.is(first.length, 7)
  assert.equal(await startOnce(), first)
  assert.not(existsSync(join(userHome, '.dsh')), readdirSync(userHome).join())
})

test.run()
