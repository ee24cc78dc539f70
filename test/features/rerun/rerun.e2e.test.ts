import assert from 'node:assert/strict'
import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'uvu'
import { startEndpoint } from '../../../dev/endpoint/index.ts'
import { BROKEN_BUILD, GUESSES, NO_QUESTIONS } from '../../../dev/endpoint/varied-voice.ts'
import { until } from '../../../dev/until.ts'
import { parseCheck } from '../../../src/core/trial/check-file.ts'
import {
  accessibilityFaults,
  clickSession,
  narrowWindow,
  openSession,
  openTab,
  screenshot,
  startBrowser,
} from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { makeLog } from '../../rig/make-log.ts'
import { plantSession, storedLog } from '../../rig/stored-sessions.ts'
import { chatBodies, MARKUP, PLANTED_KEY } from '../preview/support.ts'
import { press } from '../theater/support.ts'
import { getRerun, rerunToEnd, startRerun } from './support.ts'

const TITLE = 'Broken build'
const PROMPT = `${BROKEN_BUILD} My key is ${PLANTED_KEY}\r\nFix it.`
const config = { features: { suggest: false } }
const other = await startEndpoint()
const otherProvider = {
  id: 'llm-pi-ai',
  config: {
    providers: {
      other: {
        api: 'openai-completions',
        baseURL: `${other.url}/v1`,
        apiKeyEnv: 'OTHER_KEY',
        models: [{ id: 'tiny' }],
      },
    },
  },
}
let dsh, browser, page, sessionId, place

const dialog = (on = page) => on.locator('dialog.pl-rerun')
const button = (name, on = page) => dialog(on).getByRole('button', { name, exact: true })
const variant = (name) => dialog().getByRole('region', { name, exact: true })
const rates = () => dialog().locator('.pl-rerun-rate strong').allTextContents()
const shows = (text, on = page) => dialog(on).getByText(text).first().waitFor()
const files = () => globSync(join(dsh.home, 'promptlab/reruns/*.json'))

function obey({ said }) {
  const isTold = said.some(({ text }) => text.includes(NO_QUESTIONS))
  return isTold ? GUESSES[0] : { reasoning: 'I should ask.', text: MARKUP }
}
const obeyAlways = () => dsh.endpoint.script(Object.assign((request) => obey(request), { times: Infinity }))

async function openFromTheater(on = page, [tab, name] = ['Theater', /^Rerun .*step 1/i]) {
  await openTab(on, tab)
  await press(on, 'End')
  await on.getByRole('button', { name }).first().click()
  await dialog(on).locator('.pl-rerun-part').first().waitFor()
}

async function run() {
  await dialog().locator('[data-variant=primary][aria-disabled=false]').waitFor()
  await button('Run').dblclick()
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([
    startDsh({ config, patch: [otherProvider], env: { OTHER_KEY: 'other-key' } }),
    startBrowser(),
  ])
  sessionId = await dsh.createSession()
  place = { sessionId, turn: 1, step: 1, attempt: 1 }
  await dsh.rpc('session.rename', { sessionId, title: TITLE })
  dsh.endpoint.script(GUESSES[0], { text: 'There is no log.' })
  await dsh.turn(sessionId, `${PROMPT} ${NO_QUESTIONS}`)
  page = await browser.newPage(dsh)
  await clickSession(page, TITLE)
})
test.before.each(() => dsh.endpoint.reset())
test.after.each(() => assert.deepEqual(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop(), other.close()]))

test('it opens from an answer in Chat and from the preview, and spends nothing by that', async () => {
  await page.getByRole('button', { name: 'Rerun this answer' }).click()
  await shows('Turn 1, step 2')
  await shows(/^5 calls, about [\d,]+ input tokens, to http:\/\/127/)
  await shows('No reruns yet')
  await screenshot(page, 'rerun-empty')
  await page.keyboard.press('Escape')
  await page.getByRole('button', { name: 'Request preview' }).click()
  await page.getByRole('button', { name: /^Rerun turn 1/i }).click()
  await shows('No reruns yet')
  await page.keyboard.press('Escape')
  await dialog().waitFor({ state: 'detached' })
  await page.keyboard.press('Escape')
  assert.equal(dsh.endpoint.requests.length, 0)
})

test('an edit by keyboard shows as a diff, and a double click on Run compares it with the original once', async () => {
  obeyAlways()
  await openFromTheater()
  await dialog().getByRole('searchbox').fill('never ask me')
  await until(async () => (await dialog().locator('.pl-rerun-part').count()) === 1)
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key)
  await dialog().locator('textarea').waitFor()
  for (const key of ['Tab', 'Tab', 'Control+End']) await page.keyboard.press(key)
  for (const _ of ` ${NO_QUESTIONS}`) await page.keyboard.press('Backspace')
  await until(
    async () => (await dialog().locator('[data-change=removed] mark').allTextContents())[0] === ` ${NO_QUESTIONS}`,
  )
  await shows(/tokens stay a cached prefix/)
  await run()
  await shows('The difference from the original is real (p = 0.008).')
  assert.deepEqual([await rates(), dsh.endpoint.requests.length], [['5 of 5', '0 of 5'], 10])
  assert.ok(dsh.endpoint.requests[1].said.some(({ text }) => text === PROMPT))
  await variant('Original')
    .getByRole('button', { name: /5×.*glob.*recorded/ })
    .waitFor()
  await variant('Variant A').getByRole('button', { name: /^5×/ }).click()
  await shows('I should ask.')
  assert.equal(await page.evaluate(() => window.hacked), undefined)
  assert.deepEqual(await accessibilityFaults(page), [])
  await screenshot(page, 'rerun-result')
})

test('another outcome counts the same answers anew, and a saved check holds it, masked', async () => {
  await dialog().getByLabel('Count an answer if it').selectOption('text')
  await dialog().getByLabel('Kind of test').selectOption('matches')
  await dialog().getByLabel('What to look for').fill('hack(')
  await shows(/a whole regular expression/)
  await dialog().getByLabel('What to look for').fill('hack(ed)')
  await until(async () => `${await rates()}` === '0 of 5,5 of 5')
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    variant('Variant A').getByText('Save check').click(),
  ])
  const text = readFileSync(await download.path(), 'utf8')
  const { outcome, expect } = parseCheck(text)
  assert.deepEqual([outcome, expect], [{ kind: 'text', matches: 'hack(ed)' }, '>=50%'])
  // dsh's system prompt names dsh's own address, so it is the endpoint's that must be absent.
  const sought = [BROKEN_BUILD, PLANTED_KEY, NO_QUESTIONS, new URL(dsh.endpoint.url).host, dsh.url]
  assert.deepEqual(
    sought.filter((each) => text.includes(each)),
    [BROKEN_BUILD, dsh.url],
  )
  assert.equal(dsh.endpoint.requests.length, 0)
})

test('a run goes on through typing and a reload, Stop keeps what has come, and more calls add to it', async () => {
  dsh.endpoint.script(
    obey,
    { status: 400, message: 'Refused for the test' },
    { text: 'Still writing this', hold: { after: 2 }, times: 4 },
  )
  await run()
  await shows('Still writing')
  await dialog().locator('textarea').pressSequentially(' Now')
  await screenshot(page, 'rerun-running')
  assert.equal((await startRerun(dsh, place)).status, 409)
  await page.reload()
  await clickSession(page, TITLE)
  await openFromTheater()
  await shows('Still writing')
  await dialog().locator('[data-change=added]').getByText('Fix it. Now').waitFor()
  await button('Stop').dblclick()
  await shows(/^Stopped after 2 of 10\. Calls made: 6\./)
  await shows(/^1 failed, not counted: .*Refused for the test/)
  await until(() => dsh.endpoint.requests.slice(2).every(({ closedEarly }) => closedEarly), 'the calls to be closed')
  assert.deepEqual([await rates(), dsh.endpoint.requests.length], [['0 of 1'], 6])

  obeyAlways()
  await dialog().getByLabel('Calls for each').fill('1')
  await button('More calls: 2').dblclick()
  await shows(/^These calls show no real difference/)
  assert.deepEqual([await rates(), dsh.endpoint.requests.length], [['0 of 2', '1 of 1'], 8])
  assert.ok(!JSON.stringify(chatBodies(dsh)).includes('Fix it. Now'))
})

test('text goes to another host only once the user has accepted it, and never past the cap', async () => {
  await dialog().getByLabel('Calls for each').fill('101')
  await shows('Ask for 1 to 100 calls for each.')
  assert.equal(
    (await startRerun(dsh, place, { calls: 101, variants: [{ name: 'A', edits: [], settings: {} }] })).status,
    400,
  )
  await dialog().getByLabel('Calls for each').fill('1')
  await dialog().getByLabel('Provider').selectOption('other')
  const consent = dialog().getByRole('checkbox', { name: `Send this request to ${other.url}.` })
  await consent.waitFor()
  await button('Run').click({ force: true })
  const variants = [{ name: 'A', edits: [], settings: { provider: 'other', model: 'tiny' } }]
  assert.equal((await (await startRerun(dsh, place, { variants })).json()).error.code, 'host-not-accepted')
  assert.deepEqual([other.requests.length, dsh.endpoint.requests.length], [0, 0])
  await screenshot(page, 'rerun-other-host')

  other.script({ text: 'From the other host' })
  await consent.check()
  await run()
  await shows('From the other host')
  assert.deepEqual(
    other.requests.map(({ body, headers }) => [body.model, headers.authorization]),
    [['tiny', 'Bearer other-key']],
  )
  await button('Discard').click()
})

test("a fork reruns its parent's step; results survive a restart, and go with their session or when deleted", async () => {
  const { sessionId: forkId } = await dsh.rpc('session.fork', { sessionId })
  const { id } = await rerunToEnd(dsh, { ...place, sessionId: forkId })
  const forkFile = files().find((file) => file.includes(id))
  const forkLog = await storedLog(dsh, forkId)
  const damaged = join(dirname(forkFile), `${sessionId}_1_1_1_damaged.json`)
  writeFileSync(damaged, '{"format":2}')
  await dsh.restart({
    async whileDown() {
      rmSync(dirname(forkLog), { recursive: true })
      await button('Run').click()
      await shows('dsh does not answer')
      await screenshot(page, 'rerun-dsh-down')
    },
  })
  await until(() => !existsSync(forkFile), "the fork's rerun to be removed")
  await button('Refresh').click()
  await shows(/format 2, from another release/)
  rmSync(damaged)
  const history = dialog().getByLabel('Reruns of this attempt')
  await history.selectOption({ index: 2 })
  await until(async () => `${await rates()}` === '0 of 5,5 of 5')
  await history.selectOption({ index: 0 })
  await shows('From the other host')
  await button('Delete').dblclick()
  assert.equal(files().length, 3)
  await button('Delete this rerun?').click()
  await until(async () => (await history.locator('option').count()) === 2)
  assert.deepEqual([files().length, (await getRerun(dsh, 'rerun-list', place)).reruns.length], [2, 2])
})

test('a request of 2,000 messages costs what is on screen, and a dropped result takes its call along', async () => {
  await page.keyboard.press('Escape')
  await openSession(
    page,
    dsh,
    await plantSession(dsh, sessionId, 'session-long', (base) => makeLog({ ...base, messages: 2000 })),
  )
  await openTab(page, 'Chat')
  await page.getByRole('button', { name: 'Rerun this answer' }).last().click()
  await dialog()
    .getByRole('button', { name: /^Drop 19\d\d tool result/ })
    .last()
    .click()
  await dialog().locator('.pl-rerun-diff [data-role=assistant]').waitFor()
  await shows(/There is no record of where the session sent it/)
  await dialog().getByRole('region', { name: 'Parts of the request' }).press('Home')
  await button('Drop system').waitFor()
  assert.ok((await dialog().locator('*').count()) < 600)
})

test('it fits 800 px, in Chinese and in the dark', async () => {
  const narrow = await browser.newPage(dsh, { locale: 'zh-CN', dark: true })
  await clickSession(narrow, TITLE)
  await narrowWindow(narrow)
  await openFromTheater(narrow, ['剧场', /^重跑 .*第 1 步/])
  await button('编辑', narrow).click()
  await shows(/已缓存的前缀/, narrow)
  const overflow = await dialog(narrow).evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)
  assert.deepEqual([overflow, await accessibilityFaults(narrow), narrow.errors], [0, [], []])
  await screenshot(narrow, 'rerun-narrow-dark')
})

test.run()
