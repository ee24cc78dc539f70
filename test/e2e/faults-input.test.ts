import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { scratch } from '../../dev/paths.ts'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { until } from '../../dev/until.ts'
import { DEFAULT_LOGPROB_SETTINGS, DEFAULT_SETTINGS } from '../../src/core/request/playground/settings.ts'
import { openTheater } from '../features/theater/support.ts'
import { openSession, openSettings, openTab, screenshot, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { button, expectDocument, openEditor, runEnded } from '../rig/playground.ts'
import { answeredSession, completeRun, feedLines, GEMINI, getJson } from './faults-support.ts'

/** Short enough for a title, and it closes whatever it may be put into. */
const MARKUP = `"'></title></script><img src=x onerror=owned=1>`
const LATER = '{"format":2,"text":"From a later release"}'
const DAMAGE = ['{"format":1,"dra', '', '{"format":1}', LATER]
const settings = { settings: DEFAULT_SETTINGS, logprob: DEFAULT_LOGPROB_SETTINGS }
let dsh, browser, page

const fileOf = (folder, key) => join(dsh.home, 'promptlab', folder, `${key}.json`)
const saveDraft = (sessionId, text, writer = 'first-page') =>
  dsh.route('save-draft', { sessionId, revision: 0, writer, draft: { text, spans: [], ...settings } })

function plant(file, content) {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, content)
}

function expectNamed(message, file, content) {
  for (const part of [file, content === LATER ? 'format 2' : 'damaged', 'move that file away'])
    assert.match(message ?? '', part)
}

/** With each kind of damage in `file`, every request fails with its name, the cause and the remedy, and it stays as it is. */
async function expectRefusals(file, requests) {
  for (const content of DAMAGE) {
    plant(file, content)
    for (const request of requests) {
      expectNamed((await (await request()).json()).error?.message, file, content)
    }
    assert.is(readFileSync(file, 'utf8'), content)
  }
}

async function expectAsText(locator, on = page) {
  await locator.filter({ hasText: MARKUP }).first().waitFor()
  assert.equal([await on.locator('img[src=x]').count(), await on.evaluate(() => window.owned)], [0, undefined])
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh({ config: { features: { suggest: false } } }), startBrowser()])
  page = await browser.newPage(dsh)
})
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('a damaged or later draft is named and kept, and the editor opens on the last run meanwhile', async () => {
  const sessionId = await answeredSession(dsh, PLAYGROUND, ' One')
  const file = fileOf('drafts', sessionId)
  await expectRefusals(file, [() => dsh.route(`draft?sessionId=${sessionId}`), () => saveDraft(sessionId, 'New')])
  await openSession(page, dsh, sessionId)
  await openTab(page, 'Completion')
  await page.locator('.pl').getByText(file).waitFor()
  await expectDocument(page, 'Begin. One')
  await screenshot(page, 'damaged-draft')
  assert.is(readFileSync(file, 'utf8'), LATER)
  rmSync(file)
  await page.getByText(file).waitFor({ state: 'detached' })
  await expectDocument(page, 'Begin. One')
})

test('when a draft is damaged under an open editor and then moved away, typing goes on at the cursor', async () => {
  const sessionId = await answeredSession(dsh, PLAYGROUND, ' One')
  for (let save = 0; save < 9; save++) await saveDraft(sessionId, 'Last')
  await openEditor(page, dsh, sessionId)
  const file = fileOf('drafts', sessionId)
  const isSaved = async (text) => (await getJson(dsh, `draft?sessionId=${sessionId}`)).draft?.text === text
  plant(file, DAMAGE[0])
  await page.locator('.cm-content').press('Control+Home')
  await page.keyboard.type('a')
  await page.locator('.pl').getByText(file).waitFor()
  assert.is(readFileSync(file, 'utf8'), DAMAGE[0])

  let loads = 0
  page.on('request', (request) => (loads += request.url().includes('promptlab/draft')))
  rmSync(file)
  for (const [key, text] of Object.entries({ b: 'abLast', c: 'abcLast', d: 'abcdLast' })) {
    await page.keyboard.type(key)
    await expectDocument(page, text)
    await until(() => isSaved(text))
  }
  assert.is(loads, 0, 'the page never takes its own save for that of another')
})

test('a damaged or later file of set-aside texts is named and kept, and the session goes on setting texts aside', async () => {
  const sessionId = await answeredSession(dsh, PLAYGROUND, ' One')
  const file = fileOf('shelves', sessionId)
  const news = async () => (await feedLines(dsh, `runs?after=0&sessionId=${sessionId}`, Boolean))[0]
  await dsh.route('shelve', { sessionId, document: { text: 'From before', spans: [] } })
  const intact = readFileSync(file, 'utf8')
  for (const content of DAMAGE) {
    plant(file, content)
    await saveDraft(sessionId, 'Mine')
    await saveDraft(sessionId, 'Theirs', 'second-page')
    const { shelf, unreadable } = await news()
    expectNamed(unreadable[0], file, content)
    assert.is(shelf[0].preview, 'Mine')
    for (const { id } of shelf) assert.is((await dsh.route('discard-shelved', { sessionId, id })).status, 200)
    assert.is(readFileSync(file, 'utf8'), content)
  }

  await openEditor(page, dsh, sessionId)
  await page.getByRole('alert').getByText(file).waitFor()
  await page.locator('.pl-node').click()
  await expectDocument(page, 'Begin. One')
  dsh.endpoint.script({ text: ' Two' })
  await button(page, 'Run').click()
  await expectDocument(page, 'Begin. One Two')
  writeFileSync(file, intact)
  await page.getByText(file).waitFor({ state: 'detached' })
  assert.equal(await page.locator('.pl-set-aside bdi').allTextContents(), ['Theirs', 'From before'])
})

test('a damaged or later run spec is named and kept, and its run is never sent with other settings', async () => {
  const sessionId = await dsh.createSession(PLAYGROUND)
  const id = 'planted-ticket'
  const ticket = { settings: DEFAULT_SETTINGS, suffix: '', spans: [] }
  const file = fileOf('tickets', id)
  dsh.endpoint.reset()
  await expectRefusals(file, [() => dsh.route('run', { sessionId, id, prompt: 'Begin.', ticket })])
  assert.match((await dsh.turn(sessionId, 'Begin.', id)).reason.error.message, file)
  assert.equal(dsh.endpoint.requests, [])
  for (const content of DAMAGE) {
    plant(file, content)
    expectNamed((await getJson(dsh, `run-tree?sessionId=${sessionId}`)).unreadable[0], file, content)
    assert.is(readFileSync(file, 'utf8'), content)
  }
  await openEditor(page, dsh, sessionId)
  await page.getByRole('alert').getByText(file).first().waitFor()
  dsh.endpoint.script({ text: ' On' })
  await expectDocument(page, 'Begin.')
  await button(page, 'Run').click()
  await expectDocument(page, 'Begin. On')
  await runEnded(page)

  rmSync(file)
  await completeRun(dsh, sessionId, 3, 'Again.')
  assert.is((await getJson(dsh, `run-tree?sessionId=${sessionId}`)).runs.length, 3)
  await until(() => readdirSync(dirname(file)).length === 0, 'the run specs of finished runs to go')
})

test("a run that dsh cancels before the endpoint's first byte ends in the editor too", async () => {
  const sessionId = await answeredSession(dsh, PLAYGROUND, ' One')
  await openEditor(page, dsh, sessionId)
  await expectDocument(page, 'Begin. One')
  dsh.endpoint.reset()
  dsh.endpoint.script({ delayMs: 60_000 })
  await button(page, 'Run').click()
  await until(() => dsh.endpoint.requests.length > 0)
  await dsh.rpc('session.cancel', { sessionId })
  await runEnded(page, 'cancelled')
  assert.is((await dsh.turnEnd(sessionId, 2)).reason.kind, 'aborted')
})

test('markup in a title stays text in the theater, its picker, a comparison and the export', async () => {
  const [first, second] = [await answeredSession(dsh), await answeredSession(dsh)]
  await dsh.rpc('session.rename', { sessionId: second, title: `${MARKUP} 2` })
  await openTheater(page, dsh, first, MARKUP)
  await button(page, 'Export').click()
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()])
  const path = join(scratch(), download.suggestedFilename())
  await download.saveAs(path)
  const offline = await browser.newPage({ url: pathToFileURL(path).href }, { offline: true })
  await expectAsText(offline.locator('.pl'), offline)
  assert.equal([await offline.title(), offline.errors], [MARKUP, []])
  await offline.context().close()

  await button(page, 'Compare').click()
  const choice = page.locator('.pl-th-sessions button')
  await expectAsText(choice)
  await choice.filter({ hasText: MARKUP }).click()
  await expectAsText(page.locator('[data-deck="1"]'))
})

test("markup in an endpoint's error, a model's name, a stop or a set-aside text stays text", async () => {
  const sessionId = await dsh.createSession(PLAYGROUND)
  dsh.endpoint.script({ status: 400, message: MARKUP })
  await completeRun(dsh, sessionId, 1, 'Begin.', { model: MARKUP, stops: [MARKUP] })
  await dsh.route('shelve', { sessionId, document: { text: MARKUP, spans: [] } })
  await openEditor(page, dsh, sessionId)
  for (const part of ['[role=alert]', '.pl-status-line', '.pl-set-aside'])
    await expectAsText(page.locator(`.pl ${part}`))
  await page
    .locator('.pl input[type=file]')
    .setInputFiles({ name: `${MARKUP}.txt`, mimeType: 'text/plain', buffer: Buffer.of(0xff) })
  await expectAsText(page.locator('.pl [role=alert]', { hasText: '.txt' }))
  await page.getByRole('button', { name: 'Request preview' }).click()
  await expectAsText(page.getByRole('dialog', { name: 'Request preview' }))
  await page.keyboard.press('Escape')
  await openTab(page, 'Theater')
  await page.locator('.pl-th-scroller').press('End')
  await expectAsText(page.locator('.pl-th-row'))
})

test('markup in the config stays text in Settings and beside the composer', async () => {
  await dsh.configure(
    { completion: { model: MARKUP }, chat: { [MARKUP]: 1 } },
    ({ features }) => features.chat.state === 'failed',
  )
  await openSession(page, dsh, await answeredSession(dsh, GEMINI))
  await expectAsText(page.locator('.pl span[title]'))
  await openSettings(page)
  await expectAsText(page.locator('.pl-settings-reason'))
})

test.run()
