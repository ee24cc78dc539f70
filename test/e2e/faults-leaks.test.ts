import { once } from 'node:events'
import { get } from 'node:http'
import { isDeepStrictEqual } from 'node:util'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { faultsIn } from '../../dev/dsh-process.ts'
import { PLAYGROUND, postRun } from '../../dev/post-run.ts'
import { until } from '../../dev/until.ts'
import { FEATURE_NAMES } from '../../src/config.ts'
import { openSession, openTab, startBrowser, withPageState } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { answeredSession, feedLines, PROBE, probe, USES } from './faults-support.ts'

const MEGABYTE = 2 ** 20
let dsh, browser

/** Runs in the page before dsh does, and keeps the ids of the timers that our client has going. */
function watchTimers() {
  const timers = (window.ourTimers = new Set())
  const isOurs = () => new Error('caller').stack.split('\n')[3]?.includes('dsh-promptlab')
  for (const kind of ['Timeout', 'Interval']) {
    const [start, clear] = [window[`set${kind}`], window[`clear${kind}`]]
    window[`set${kind}`] = (callback, delay, ...args) => {
      const id = start(callback, delay, ...args)
      if (!isOurs()) return id
      timers.add(id)
      if (kind === 'Timeout') start(() => timers.delete(id), delay)
      return id
    }
    window[`clear${kind}`] = (id) => void (timers.delete(id), clear(id))
  }
}

/** Gives a reader of what our scripts have put on the page's lasting parts. */
async function inspect(page) {
  const devtools = await page.context().newCDPSession(page)
  const ourScripts = new Set()
  devtools.on('Debugger.scriptParsed', ({ url, scriptId }) => url.includes('promptlab') && ourScripts.add(scriptId))
  await devtools.send('Debugger.enable')

  async function listenersOn(expression) {
    const { objectId } = (await devtools.send('Runtime.evaluate', { expression })).result
    const { listeners } = await devtools.send('DOMDebugger.getEventListeners', { objectId })
    return listeners.filter(({ scriptId }) => ourScripts.has(scriptId)).map(({ type }) => `${expression} ${type}`)
  }

  return async () => ({
    listeners: (await Promise.all(['window', 'document', 'document.body'].map(listenersOn))).flat(),
    styles: await page.locator('style').count(),
    views: await page.locator('.pl').count(),
    timers: await page.evaluate(() => window.ourTimers.size),
  })
}

const switchAll = (isOn) =>
  dsh.configure({ features: Object.fromEntries(FEATURE_NAMES.map((name) => [name, isOn])) }, ({ features }) =>
    FEATURE_NAMES.every((name) => features[name].state === (isOn ? 'on' : 'off')),
  )

/** A reader that takes the headers and then nothing more. */
async function stalledReader(path) {
  const [response] = await once(
    get(`${dsh.url}/api/promptlab/${path}`, { agent: false, headers: { cookie: dsh.cookie } }),
    'response',
  )
  assert.is(response.statusCode, 200)
  return response.on('error', () => {})
}

const feedsOf = (sessionId) => [`runs?after=0&sessionId=${sessionId}`, `tape?sessionId=${sessionId}`]

test.before(async () => {
  dsh = await startDsh({ patch: [PROBE] })
})
test.before.each(() => switchAll(true))
test.after.each(async () => {
  await browser?.close()
  assert.equal(faultsIn(dsh.output()), [])
})
test.after(() => dsh.stop())

test('fifty live flips leave no listener, route, style or timer behind', async () => {
  const ownSession = await answeredSession(dsh)
  for (const use of Object.values(USES)) await use(dsh, ownSession)
  browser = await startBrowser()
  const page = await browser.newPage(dsh)
  await page.addInitScript(watchTimers)
  await page.reload()
  const readPage = await inspect(page)
  await openSession(page, dsh, await answeredSession(dsh, PLAYGROUND))
  const registered = async () => ({ host: await probe(dsh, 'registered'), page: await readPage() })
  const views = { Completion: '.cm-content', Logprob: '.cm-content', Theater: '.pl-th-row' }

  async function flip(isOn) {
    await switchAll(isOn)
    await page.evaluate(() => window.dispatchEvent(new Event('focus')))
    await page
      .getByRole('tab', { name: 'Theater' })
      .waitFor({ state: isOn ? 'attached' : 'detached' })
      .catch(withPageState(page))
  }

  async function showThenFlipOff(round) {
    const [tab, content] = Object.entries(views)[round % 3]
    await openTab(page, tab)
    await page.locator(content).first().waitFor()
    await flip(false)
  }

  // The editor's library adds its style sheet once, when each view is first shown.
  for (let round = 0; round < 3; round++) {
    await showThenFlipOff(round)
    await flip(true)
  }
  const whileOn = await registered()
  assert.ok(whileOn.host.timers > 0 && whileOn.page.timers > 0, 'the probes see our timers')
  await flip(false)
  await until(async () => (await registered()).page.timers === 1, 'the status poll to be the only timer')
  const before = await registered()
  assert.equal([before.host.routes, before.host.timers, before.page.views], [['/api/promptlab/status'], 0, 0])
  assert.equal(before.page.listeners, ['window focus'])

  for (let round = 0; round < 25; round++) {
    await flip(true)
    await showThenFlipOff(round)
  }
  await until(async () => isDeepStrictEqual(await registered(), before), 'the same', 10_000).catch(() => {})
  assert.equal(await registered(), before)
  assert.equal(page.errors, [])

  await switchAll(true)
  for (const use of Object.values(USES)) await use(dsh, ownSession)
})

test('readers that vanish leave no memory behind, and give their places back', async () => {
  const sessionId = await answeredSession(dsh, PLAYGROUND)
  async function comeAndGo(count) {
    for (let round = 0; round < count; round++) {
      for (const reader of await Promise.all(feedsOf(sessionId).map(stalledReader))) reader.socket.resetAndDestroy()
    }
    return probe(dsh, 'memory')
  }
  // The first round pays for compiled code and Node's own pools.
  const before = await comeAndGo(400)
  const growth = (await comeAndGo(400)) - before
  assert.ok(growth < MEGABYTE, `800 readers left ${growth} bytes`)

  // A reader without a place would be let go as soon as it was up to date.
  const hasRunTwo = (line) => JSON.stringify(line).includes('Afterwards')
  const followers = feedsOf(sessionId).map((path) => feedLines(dsh, path, hasRunTwo))
  dsh.endpoint.script({ text: 'Afterwards', delayMs: 300 })
  await postRun(dsh, sessionId, 'Again.')
  for (const lines of await Promise.all(followers)) assert.ok(lines.some(hasRunTwo))
})

test('a reader that stops reading holds up nobody, and the host keeps no backlog for it', async () => {
  const sessionId = await answeredSession(dsh, PLAYGROUND)
  const readers = await Promise.all(feedsOf(sessionId).map(stalledReader))
  // Several times what the sockets themselves can hold.
  dsh.endpoint.script({ text: Array(32).fill('x'.repeat(MEGABYTE / 64)), paceMs: 15, times: 64 })
  for (let run = 0; run < 8; run++)
    await postRun(dsh, sessionId, 'Write a lot.', { candidates: 0, maxTokens: 4096, samples: 8 })
  const isSettled = (line) =>
    line.runs?.some(({ run, samples }) => run === 9 && samples.every(({ end }) => end === 'stop'))
  const isOver = async () => !(await dsh.rpc('session.list')).items.some(({ running }) => running)
  await until(isOver)
  assert.ok((await feedLines(dsh, feedsOf(sessionId)[0], isSettled)).some(isSettled))
  // Once dsh has written the session, its own memory stands still.
  let whileStalled = 0
  await until(async () => Math.abs(whileStalled - (whileStalled = await probe(dsh, 'memory'))) < MEGABYTE / 4)

  for (const reader of readers) reader.destroy()
  await dsh.status()
  const held = whileStalled - (await probe(dsh, 'memory'))
  assert.ok(held < 16 * MEGABYTE, `two readers of 32 MB each held ${held} bytes`)
})

test.run()
