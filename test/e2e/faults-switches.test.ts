import { isDeepStrictEqual } from 'node:util'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { FEATURE_NAMES } from '../../src/config.ts'
import { openSession, openSettings, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { answeredSession, CHAT, GEMINI, USES } from './faults-support.ts'

const MODES = { playground: PLAYGROUND, gemini: GEMINI, chat: CHAT }
const ROUTES = { playground: 'draft', suggest: 'metrics', preview: 'frame', rerun: 'rerun', theater: 'sessions' }
let dsh, browser, page, sessionId

const only = (...names) => ({ features: Object.fromEntries(FEATURE_NAMES.map((name) => [name, names.includes(name)])) })
const inState = (status, state) => FEATURE_NAMES.filter((name) => status.features[name].state === state)
const allBut = (names) => FEATURE_NAMES.filter((name) => !names.includes(name))
/** dsh's own plugins keep these services, and only our row lacks them. */
const without = (...services) => [{ id: 'promptlab', isolate: Object.fromEntries(services.map((id) => [id, true])) }]

async function boot(options) {
  await page?.context().close()
  await dsh?.stop()
  dsh = await startDsh(options)
  ;[sessionId, page] = await Promise.all([answeredSession(dsh), browser.newPage(dsh)])
  await openSession(page, dsh, sessionId)
}

/** These features work, on the host and in the page, and nothing is offered of the others. */
async function expectWorking(names) {
  const { presets } = await dsh.rpc('agentPreset.list')
  for (const [name, use] of Object.entries(USES)) {
    if (names.includes(name)) await use(dsh, sessionId)
    else if (ROUTES[name]) assert.is((await dsh.route(ROUTES[name])).status, 404, name)
    if (MODES[name]) assert.is(presets.map(({ id }) => id).includes(MODES[name]), names.includes(name), name)
  }
  const views = {
    suggest: page.locator('.pl-suggest-buttons'),
    preview: page.getByRole('button', { name: 'Request preview' }),
    rerun: page.getByRole('button', { name: 'Rerun this answer' }),
    theater: page.getByRole('tab', { name: 'Theater' }),
  }
  await page.evaluate(() => window.dispatchEvent(new Event('focus')))
  for (const [name, view] of Object.entries(views))
    await view.waitFor({ state: names.includes(name) ? 'attached' : 'detached' })
}

async function expectFailed(names, reason, config, rows = []) {
  const isApplied = (status) =>
    isDeepStrictEqual(inState(status, 'failed'), names) &&
    names.every((name) => reason.test(status.features[name].reason))
  await dsh.configure(config, isApplied, rows)
  await expectWorking(allBut(names))
}

test.before(async () => {
  browser = await startBrowser()
})
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('with every feature off, dsh boots and chats, and only the Settings page is ours', async () => {
  await boot({ config: only() })
  await expectWorking([])
  assert.is(await page.locator('.pl').count(), 0)
  await openSettings(page)
  assert.is(await page.locator('.pl-settings-features [data-state=off]').count(), FEATURE_NAMES.length)
  await page.keyboard.press('Escape')
  assert.not.match(dsh.output(), 'dsh-promptlab')
})

test('each feature works alone', async () => {
  for (const name of Object.keys(USES)) {
    await dsh.configure(only(name), (status) => isDeepStrictEqual(inState(status, 'on'), [name]))
    await expectWorking([name])
  }
  await dsh.configure(only('logprob'), (status) => inState(status, 'on').length === 0)
  assert.is((await dsh.status()).features.logprob.reason, 'features.playground is false.')
})

test('a mistake in a section fails the features that read it, and the rest work', async () => {
  await expectFailed(['playground', 'logprob', 'gemini'], /completion\.modle/, { completion: { modle: 'x' } })
  await expectFailed(['chat'], /chat\.persona/, { chat: { persona: 7 } })
  await expectFailed(['suggest'], /suggest\.timeoutMs/, { suggest: { timeoutMs: -1 } })
  await expectFailed(['theater'], /theater\.maxPauseMs/, { theater: { maxPauseMs: 'long' } })
})

test('a missing service fails the features that need it, and the rest work', async () => {
  const dependents = {
    agentPresets: ['playground', 'logprob', 'gemini', 'chat'],
    llm: ['playground', 'logprob', 'gemini', 'suggest', 'rerun'],
    tools: ['chat'],
    dshHomePath: ['playground', 'logprob', 'suggest', 'rerun'],
    sessions: ['playground', 'logprob', 'suggest', 'preview', 'rerun', 'theater'],
  }
  for (const [service, names] of Object.entries(dependents)) {
    // Only a change to its config makes dsh mount the row anew.
    await expectFailed(names, RegExp(service), { chat: { persona: service } }, without(service))
  }
})

test('dsh boots while some features fail and others lack a service, and Settings says why', async () => {
  await boot({ config: { theater: [], suggest: { shortcut: '+' } }, patch: without('agents', 'systemPrompt') })
  await expectWorking(['preview', 'rerun'])
  await openSettings(page)
  const reasons = await page.locator('.pl-settings-reason').allTextContents()
  const causes = reasons.map((reason) => /agents|systemPrompt|shortcut|theater/.exec(reason)?.[0])
  assert.equal(causes, ['agents', 'agents', 'agents', 'systemPrompt', 'shortcut', 'theater'])
})

test('dsh boots when no route can be served, and the modes that need none work', async () => {
  await boot({ patch: without('connection') })
  await expectWorking(['gemini', 'chat'])
})

test.run()
