// Cases in which typed text could be lost, or move without a word.
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND } from '../../../dev/post-run.ts'
import { until } from '../../../dev/until.ts'
import { answeredSession, getJson } from '../../e2e/faults-support.ts'
import { accessibilityFaults, openSession, openTab, pickMode, screenshot, startBrowser } from '../../rig/browser.ts'
import { COMPOSER } from '../../rig/composer.ts'
import { startDsh } from '../../rig/dsh.ts'
import { button, documentText, expectDocument, openEditor, runEnded } from '../../rig/playground.ts'

const DISK_FULL = { status: 500, json: { error: { code: 'internal', message: 'ENOSPC: no space left on device' } } }
let dsh, browser, page, sessionId

const savedAs = (text) =>
  until(async () => (await getJson(dsh, `draft?sessionId=${sessionId}`)).draft?.text === text, text)
const shelved = (on = page) => on.locator('.pl-set-aside bdi').allTextContents()
const cursorOf = (on) =>
  on.locator('.cm-content').evaluate((content) => content.cmTile.root.view.state.selection.main.head)
const card = (number) => page.locator('.pl-sample').nth(number - 1)
const fork = async (atSeq) => (await dsh.rpc('session.fork', { sessionId, atSeq })).sessionId

async function type(on, text, options) {
  await on.locator('.cm-content').press('Control+End')
  await on.keyboard.type(text, options)
}

async function begin() {
  sessionId = await answeredSession(dsh, PLAYGROUND, ' One')
  await openEditor(page, dsh, sessionId)
  await savedAs('Begin. One')
}

/** Leaves the document at the third of four samples with typing after it, and gives the text without that. */
async function typeAfterThirdSample() {
  await begin()
  dsh.endpoint.script(...[' red fox', ' blue owl', ' grey hen', ' wild cat'].map((text) => ({ text })))
  await page.getByRole('spinbutton', { name: 'Samples' }).fill('4')
  await button(page, 'Run').click()
  await card(4).waitFor()
  await runEnded(page)
  const text = `Begin. One${await card(3).locator('.pl-sample-text').textContent()}`
  await card(3).getByRole('button').click()
  await expectDocument(page, text)
  await type(page, ' typed')
  return text
}

async function openFirstScreen(on) {
  await on.locator(COMPOSER).waitFor()
  await pickMode(on, 'Standard mode', /Playground/)
  await on.locator('.pl-first-prompt .cm-content').waitFor()
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh({ config: { features: { suggest: false } } }), startBrowser()])
  page = await browser.newPage(dsh)
})
test.before.each(async () => {
  dsh.endpoint.reset()
  if (page.isClosed()) page = await browser.newPage(dsh)
})
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('on the first screen, a browser that is opened again shows what another added, and what is set aside', async () => {
  await openFirstScreen(page)
  const saving = page.waitForRequest('**/save-draft')
  await type(page, 'From A')
  sessionId = (await saving).postDataJSON().sessionId
  await page.locator('.cm-content').blur()
  await savedAs('From A')
  // A browser remembers which blank session it has, so the other one starts with the same memory.
  const storageState = await page.context().storageState()
  await page.route('**/save-draft', (route) => route.abort())
  await type(page, ' unsaved')
  const context = page.context()
  await page.getByText('Not saved yet').waitFor()
  await page.close()

  const other = await browser.newPage(dsh, { storageState })
  await expectDocument(other, 'From A')
  await type(other, ' and B')
  await savedAs('From A and B')
  page = await browser.newPage(dsh, { context })
  await until(async () => String(await shelved()) === 'From A unsaved')
  for (const tab of [page, other]) await expectDocument(tab, 'From A and B')
  await screenshot(page, 'first-prompt-set-aside')
  assert.equal(await accessibilityFaults(page), [])
  await other.context().close()
})

test('every letter is kept that is typed while the first run turns the screen into the Completion tab', async () => {
  dsh.endpoint.script({ text: ' ran' })
  await page.locator('.cm-content').press('Control+End')
  await page.keyboard.press('Control+Enter')
  let typed = ''
  for (let after = 0; after < 10; after += await page.locator('.pl-bench').count()) {
    const letter = 'abcdefghijklmnopqrstuvwxyz'[typed.length % 26]
    typed += letter
    await page.keyboard.type(letter)
    assert.ok(typed.length < 3000, 'the Completion tab opens')
  }
  await expectDocument(page, `From A and B ran${typed}`)
})

test('a fork opens in the editor on the document and the node that were on screen', async () => {
  const text = await typeAfterThirdSample()
  await savedAs(`${text} typed`)
  const forked = await fork()
  await type(page, ' later')
  await savedAs(`${text} typed later`)
  await openSession(page, dsh, forked)
  await page.getByRole('tab', { name: 'Completion', selected: true }).waitFor()
  await expectDocument(page, `${text} typed`)
  assert.is(await page.locator('.pl-node[aria-selected=true] b').textContent(), '2c')

  await openTab(page, 'Chat')
  await page.reload()
  await button(page, 'Open the editor').waitFor()
  assert.is(await page.getByRole('tab', { selected: true }).textContent(), 'Chat')
})

test('a fork at an earlier turn opens on the sample that the document went on from', async () => {
  const text = await typeAfterThirdSample()
  await page.getByRole('spinbutton', { name: 'Samples' }).fill('1')
  dsh.endpoint.script({ text: ' on' })
  await page.keyboard.press('Control+Enter')
  await savedAs(`${text} typed on`)
  await dsh.turnEnd(sessionId, 3)
  const { seq } = (await dsh.turnEnd(sessionId, 2)).events.at(-1)
  const { draft } = await getJson(dsh, `draft?sessionId=${await fork(seq)}`)
  assert.equal([draft.text, draft.node], [text, { run: 2, sample: 2 }])
})

test('selecting in a sample card changes nothing, and a move is announced and can be undone', async () => {
  const text = await typeAfterThirdSample()
  const edge = await page.locator('.pl-samples').evaluate((list) => list.getBoundingClientRect().right)
  const last = await card(4).boundingBox()
  assert.ok(last.x + last.width <= edge, 'the fourth card is whole')

  const { x, y } = await card(1).locator('.pl-sample-text').boundingBox()
  await page.clock.install()
  await card(3).getByRole('button').click()
  await page.mouse.move(x + 2, y + 9)
  await page.mouse.down()
  await page.mouse.move(x + 40, y + 9, { steps: 3 })
  await page.mouse.up()
  assert.ok(await page.evaluate(() => getSelection().toString()))
  await page.clock.runFor(2000)
  await card(2)
    .locator('.pl-sample-text')
    .dblclick({ position: { x: 12, y: 9 } })
  await page.clock.runFor(2000)
  await type(page, '!')
  await savedAs(`${text} typed!`)
  assert.equal(await shelved(), [])

  await card(4).click()
  await page.getByText('so it is now under “Set aside”').waitFor()
  assert.equal(await shelved(), [`${text} typed!`])
  await screenshot(page, 'completion-moved-aside')
  assert.equal(await accessibilityFaults(page), [])
  await button(page, 'Discard').dblclick()
  await button(page, 'Discard for good?').waitFor()
  await button(page, 'Undo the move').click()
  await expectDocument(page, `${text} typed!`)
  await page.locator('.pl-set-aside').waitFor({ state: 'detached' })
  await page.context().close()
})

test('words typed over everything while a run streams stay in one piece, and the run ends in the tree', async () => {
  await begin()
  const gate = Promise.withResolvers()
  dsh.endpoint.script({ text: [' two', ' three'], hold: { after: 1, until: gate.promise } })
  await page.locator('.cm-content').press('Control+Enter')
  await expectDocument(page, 'Begin. One two')
  await page.keyboard.press('Control+a')
  await page.keyboard.type('fre')
  gate.resolve()
  await page.locator('.pl-node').getByText('two three').waitFor()
  await runEnded(page)
  await page.keyboard.type('sh start')
  await expectDocument(page, 'fresh start')
})

test('typing in two tabs at once sets one text aside, and moves neither cursor', async () => {
  await begin()
  const second = await browser.newPage(dsh, { context: page.context() })
  await openEditor(second, dsh, sessionId)
  for (const tab of [page, second]) await tab.locator('.cm-content').press('Control+Home')
  await page.keyboard.type('>')
  await expectDocument(second, '>Begin. One')
  assert.is(await cursorOf(second), 0)

  await page.keyboard.press('Home')
  const words = ['abcdefghijklmnopqrstuvwxyzabcdefghijklmn', '0123456789012345678901234567890123456789']
  // With their clocks stopped, neither page takes a stall of this machine for a pause in the typing.
  const tabs = [page, second]
  for (const tab of tabs) await tab.evaluate(() => void (performance.now = Number.bind(null, performance.now())))
  const bothBegan = Promise.withResolvers()
  await page.route('**/save-draft', (route) => bothBegan.promise.then(() => route.continue()))
  for (const [at, tab] of tabs.entries()) await tab.keyboard.type(words[at][0])
  bothBegan.resolve()
  await Promise.all(tabs.map((tab, at) => tab.keyboard.type(words[at].slice(1), { delay: 75 })))
  for (const tab of tabs) await tab.evaluate(() => delete performance.now)
  await until(async () => (await documentText(page)) === (await documentText(second)))
  await until(async () => (await shelved()).length === 1)
  assert.equal(
    [await documentText(page), ...(await shelved())].sort(),
    words.map((word) => `${word}>Begin. One`).sort(),
  )
  assert.equal([await cursorOf(page), await cursorOf(second)], [40, 40])
  await page.context().close()
})

test('while nothing can be stored, a reload shows the text and says that it is unsaved', async () => {
  await begin()
  await page.route('**/save-draft', (route) => route.fulfill(DISK_FULL))
  for (const expected of ['Begin. One more', 'Begin. One more more']) {
    await type(page, ' more')
    await page.reload()
    await page.getByText(/Not saved yet.*ENOSPC/).waitFor()
    await expectDocument(page, expected)
  }
  await screenshot(page, 'completion-unsaved')
  await page.unroute('**/save-draft')
  await savedAs('Begin. One more more')
  await page.getByText('Not saved yet').waitFor({ state: 'detached' })
  const stashed = await page.evaluate(() => Object.keys(localStorage).filter((key) => key.includes('unsaved')))
  assert.equal([stashed, await shelved()], [[], []])
})

test.run()
