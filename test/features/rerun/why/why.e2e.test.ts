import assert from 'node:assert/strict'
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import { WHY_DEMO_TITLE, writeWhyDemo } from '../../../../dev/demo-why.ts'
import { obeyPlanted, PLANTED_SENTENCE } from '../../../../dev/endpoint/planted-voice.ts'
import { until } from '../../../../dev/until.ts'
import { parseCheck } from '../../../../src/core/trial/check-file.ts'
import {
  accessibilityFaults,
  clickSession,
  narrowWindow,
  openTab,
  screenshot,
  startBrowser,
} from '../../../rig/browser.ts'
import { startDsh } from '../../../rig/dsh.ts'
import { press } from '../../theater/support.ts'

const GLOB_FIRST = { kind: 'first-tool', tool: 'glob' }
let dsh, browser, page, place

const dialog = (on = page) => on.locator('dialog.pl-rerun')
const button = (name, on = page) => dialog(on).getByRole('button', { name, exact: true })
const shows = (text, on = page) => dialog(on).getByText(text).first().waitFor()
const files = () => globSync(join(dsh.home, 'promptlab/searches/*.json'))
const start = (order) =>
  dsh.route('why-start', { ...place, outcome: GLOB_FIRST, maxCalls: 1, acceptedHosts: [], ...order })
const listed = async () => (await dsh.route(`why-list?${new URLSearchParams(place)}`)).json()

/** The demo model's own rule, without its one miss in ten. */
function obey(times = Infinity) {
  dsh.endpoint.script(Object.assign((request) => obeyPlanted(request, () => 0) ?? { text: 'A summary.' }, { times }))
}

async function openWhy(on = page, [tab, name] = ['Theater', /^Why\? .*step 7/i]) {
  await clickSession(on, WHY_DEMO_TITLE)
  await openTab(on, tab)
  await press(on, 'End')
  await on.getByRole('button', { name }).first().click()
  await dialog(on).locator('.pl-why-strip').waitFor()
}

async function pressTwice(name) {
  await dialog().locator('[data-variant=primary][aria-disabled=false]', { hasText: name }).dblclick()
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh({ config: { features: { suggest: false } } }), startBrowser()])
  const sessionId = await dsh.createSession()
  place = { sessionId, turn: 1, step: 7, attempt: 1 }
  await dsh.rpc('session.rename', { sessionId, title: WHY_DEMO_TITLE })
  await writeWhyDemo(dsh, dsh.endpoint, sessionId)
  page = await browser.newPage(dsh)
})
test.before.each(() => dsh.endpoint.reset())

test('it shows the cost first, and a server that refuses ends the search with its reason', async () => {
  await openWhy()
  await shows(/Expect \d+ to \d+ calls to .*127\.0\.0\.1/)
  await screenshot(page, 'why-empty')
  assert.equal(dsh.endpoint.requests.length, 0)

  dsh.endpoint.script({ status: 402, message: 'Insufficient Balance', times: Infinity })
  await pressTwice('Search')
  await shows('Calls failed before a cause was confirmed')
  await shows(/1 failed, not counted: .*Insufficient Balance/)
  await screenshot(page, 'why-failed')
  assert.equal(dsh.endpoint.requests.length, 1)
})

test('a search survives a reload, a stop and a crash, and then names the sentence', async () => {
  const events = (await dsh.events(place.sessionId)).length
  obey(16)
  dsh.endpoint.script({ text: 'Slow.', hold: { after: 0 }, times: 4 })
  await pressTwice('Go on')
  await until(() => dsh.endpoint.requests.length === 20, 'four calls to be held')
  assert.equal((await start()).status, 409)
  await page.reload()
  await openWhy()
  await shows(/\d+ of \d+ pieces are suspect/)
  await screenshot(page, 'why-running')

  await pressTwice('Stop')
  await shows('Stopped before a cause was confirmed')
  await shows(/Left: \d+ of \d+ pieces/)
  await screenshot(page, 'why-stopped')
  assert.equal((await dsh.events(place.sessionId)).length, events)

  dsh.endpoint.script({ text: 'Slow.', hold: { after: 0 } })
  await pressTwice('Go on')
  await until(() => dsh.endpoint.requests.length === 21, 'a call to be held')
  await shows('Narrowing down')
  await dsh.restart({ signal: 'SIGKILL', whileDown: () => dialog().getByRole('alert').waitFor() })
  obey()
  await pressTwice('Go on')
  await shows('Found the cause')
  assert.equal(await dialog().locator('mark').textContent(), PLANTED_SENTENCE)
  await shows('Turn 1, step 4 · result of read · notes/radio.md · line 3')
  await shows('With it 6 of 6, without it 0 of 6')
  await shows(`Calls made: ${dsh.endpoint.requests.length - 1}.`)
  await screenshot(page, 'why-found')
  assert.equal(
    JSON.parse(readFileSync(files()[0], 'utf8')).ledger.observations.length,
    dsh.endpoint.requests.length - 5,
  )
  assert.deepEqual(await accessibilityFaults(page), [])
})

test('the cause is saved as a check, and opens in Rerun, ready to reword or dropped', async () => {
  const [file] = await Promise.all([page.waitForEvent('download'), button('Save check').click()])
  const text = readFileSync(await file.path(), 'utf8')
  assert.deepEqual(
    [parseCheck(text).expect, text.includes(PLANTED_SENTENCE), text.includes('The old one')],
    ['<50%', false, true],
  )

  await button('Reword in Rerun').press('Enter')
  await dialog().locator('textarea:focus').waitFor()
  await page.keyboard.type('Nothing to do.')
  assert.match(await dialog().locator('textarea').inputValue(), /in March\. Nothing to do\. The old one/)
  await screenshot(page, 'why-reword')
  await button('Back to Why?').press('Enter')

  obey()
  await button('Drop in Rerun').click()
  await shows('15 calls')
  await pressTwice('Run')
  await shows('Calls made: 15')
  assert.deepEqual(await dialog().locator('.pl-rerun-rate strong').allTextContents(), ['5 of 5', '0 of 5', '0 of 5'])
  await page.keyboard.press('Escape')
  assert.deepEqual(page.errors, [])
})

test('in Chinese, dark and 800 px wide, and from an answer in Chat', async () => {
  const other = await browser.newPage(dsh, { locale: 'zh-CN', dark: true })
  await clickSession(other, WHY_DEMO_TITLE)
  await other.getByRole('button', { name: '为什么？查找这条回答的原因' }).click()
  await dialog(other).locator('input[aria-invalid=true]').waitFor()
  await other.keyboard.press('Escape')
  await openWhy(other, ['剧场', /^为什么？.*第 7 步/])
  await narrowWindow(other)
  await shows('找到了原因', other)
  await screenshot(other, 'why-zh-dark')
  assert.ok(
    await dialog(other)
      .locator('.pl-why-body')
      .evaluate((body) => body.scrollWidth <= body.clientWidth),
  )
  assert.deepEqual([await accessibilityFaults(other), other.errors], [[], []])
  await other.close()
})

test('a finished search costs nothing more, a damaged one is named and kept, and a search can be deleted', async () => {
  assert.equal((await start({ maxCalls: 0 })).status, 400)
  await start({ maxCalls: 50 })
  await until(async () => (await listed()).searches[0].report?.verdict === 'found', 'the stored verdict')

  const [path] = files()
  const whole = readFileSync(path, 'utf8')
  writeFileSync(path, '{')
  assert.ok((await listed()).problems[0].includes(path))
  assert.deepEqual([(await start()).status, readFileSync(path, 'utf8'), dsh.endpoint.requests.length], [500, '{', 0])

  writeFileSync(path, whole)
  await openWhy()
  await button('Delete').click()
  await button('Delete this search?').click()
  await shows('Find what made the model do this')
  assert.deepEqual(files(), [])
})

test.after(() => Promise.all([dsh.stop(), browser.close()]))
test.run()
