// The built client in a stand-in for newer dsh's page (React 19, Lexical, a path prefix), on the Mid stand-in.
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { callsTo, willReply, willSuggest } from '../e2e/suggest-support.ts'
import { openTab, screenshot, startBrowser } from '../rig/browser.ts'
import { ROOT } from '../rig/paths.ts'
import { servePage } from '../rig/standin/page/serve.ts'
import { until } from '../rig/until.ts'
import { requestsOf, startGeneration } from './generations.ts'

let dsh, site, browser, page

test.before(async () => {
  dsh = await startGeneration('mid')
  site = await servePage(dsh, join(ROOT, 'lib/client.js'))
  browser = await startBrowser()
})
test.before.each(() => dsh.endpoint.reset())
test.after.each(() => page?.context().close())
test.after(async () => {
  await browser.close()
  site.close()
  await dsh.stop()
})

/** A test on the page of a session that `prepare` makes. React's warnings and failed requests count as errors. */
function testPage(name, prepare, run, query = '') {
  test(name, async () => {
    const sessionId = await prepare()
    page = await browser.newPage({ url: 'about:blank' })
    page.on('console', (message) => message.type() === 'error' && page.errors.push(message.text()))
    await page.goto(`${site.url}?session=${sessionId}${query}`)
    await run(sessionId)
    assert.equal(page.errors, [])
  })
}

const afterOneTurn = (mode) => async () => {
  const sessionId = await dsh.createSession(mode)
  dsh.endpoint.script({ reasoning: 'Look at the lexer.', text: 'The lexer dropped a token.' })
  await dsh.turn(sessionId, 'Why does the parser fail?')
  return sessionId
}

const composer = () => page.getByRole('textbox', { name: 'Message' })

async function textIs(locator, text) {
  const read = async () => (await locator.allTextContents()).join()
  await until(async () => (await read()) === text).catch(async () => assert.is(await read(), text, String(locator)))
}

testPage('the Settings page shows every feature as on', afterOneTurn(), async () => {
  await page.getByRole('button', { name: 'Settings: Prompt Lab' }).click()
  await until(async () => (await page.locator('.pl-settings-features').getByText('On', { exact: true }).count()) === 7)
  await screenshot(page, 'newer-settings')
})

testPage('ghost text lies over Lexical, and only Tab puts it in the draft', afterOneTurn(), async () => {
  const ghost = page.locator('.pl-ghost-text')
  const suggestion = 'Add a test for the dropped token.'
  willReply(dsh, { text: 'Fixed.' })
  willSuggest(dsh, suggestion)
  await page.locator('.pl-suggest-buttons [aria-busy]').waitFor()
  await composer().click()
  await page.keyboard.type('Fix it.')
  await page.keyboard.press('Enter')
  await textIs(ghost, suggestion)
  await screenshot(page, 'newer-ghost')
  assert.is(await composer().textContent(), '')
  assert.not(await page.locator('[data-composer-placeholder]').isVisible())

  const ghostBox = await ghost.boundingBox()
  await page.keyboard.press('Enter')
  await page.keyboard.type('x')
  await textIs(ghost, '')
  await page.keyboard.press('Backspace')
  await textIs(ghost, suggestion)
  await page.keyboard.press('Tab')
  await textIs(composer(), suggestion)
  assert.equal(await composer().locator('span').boundingBox(), ghostBox, 'the text does not jump')
  await page.keyboard.press('Control+z')
  await textIs(composer(), '')
  await page.keyboard.press('Tab')
  await page.keyboard.type(' Now.')
  await textIs(composer(), `${suggestion} Now.`)
  assert.is(callsTo(dsh).length, 1)
})

testPage('the sparkles button builds on the Lexical draft, in one undo step', afterOneTurn(), async () => {
  willSuggest(dsh, 'Add a test for it.')
  await composer().click()
  await page.keyboard.type('Add a')
  await page.locator('.pl-suggest-buttons [aria-busy]').click()
  await textIs(composer(), 'Add a test for it.')
  await page.keyboard.press('Control+z')
  await textIs(composer(), 'Add a')
})

const blankSession = () => dsh.createSession('standard')
const pickMode = (mode) => page.getByRole('combobox', { name: 'Mode' }).selectOption(mode)
const editor = () => page.locator('.cm-content')
const documentIs = (text) =>
  until(async () => (await page.locator('.cm-line').allTextContents()).join('\n') === text, `the document "${text}"`)

testPage('the first prompt is written exactly, and leads to the Completion tab', blankSession, async () => {
  await composer().click()
  await page.keyboard.type('Once')
  await pickMode('completion-plan-b')
  await documentIs('Once')
  assert.not(await composer().isVisible())
  await editor().click()
  await page.keyboard.press('Control+End')
  await page.keyboard.type(' upon\n a ', { delay: 10 })
  await screenshot(page, 'newer-first-prompt')

  dsh.endpoint.script({ text: ['time', ' there'] })
  await page.keyboard.press('Control+Enter')
  await page.getByRole('tab', { name: 'Completion', selected: true }).waitFor()
  await documentIs('Once upon\n a time there')
  assert.is(requestsOf(dsh, 'completion')[0].body.prompt, 'Once upon\n a ')

  dsh.endpoint.script({ text: [' was', ' never'], hold: { after: 1 } })
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  await documentIs('Once upon\n a time there was')
  await page.getByRole('button', { name: 'Stop', exact: true }).click()
  await until(() => requestsOf(dsh, 'completion')[1].closedEarly)
  await page.getByRole('button', { name: 'Run', exact: true }).waitFor()
  await screenshot(page, 'newer-completion')
  assert.not(await composer().isVisible())

  await openTab(page, 'Logprob')
  await page.locator('.pl-position-head').getByText('was').waitFor()
  await openTab(page, 'Chat')
  await page.getByRole('button', { name: 'Open the editor' }).click()
  await documentIs('Once upon\n a time there was')
})

testPage('text typed for Playground Mode survives a change of mode', blankSession, async () => {
  await pickMode('completion-plan-b')
  await editor().click()
  await page.keyboard.type('Carry me')
  await pickMode('completion-gemini')
  await textIs(composer(), 'Carry me')
  await textIs(page.locator('.pl-model'), `deepseek-flash · ${new URL(dsh.endpoint.url).host}`)
})

testPage('Theater replays a session and follows it, with no composer under it', afterOneTurn(), async (sessionId) => {
  await openTab(page, 'Theater')
  const stage = page.getByRole('region', { name: /^Replay of/ })
  const release = Promise.withResolvers()
  willReply(dsh, { text: ['A test ', 'now ', 'covers it.'], hold: { after: 2, until: release.promise } })
  await dsh.prompt(sessionId, 'Add a test.')
  await page.getByRole('button', { name: 'Live', exact: true }).click()
  await stage.getByText('A test now', { exact: true }).waitFor()
  release.resolve()
  await stage.getByText('A test now covers it.', { exact: true }).waitFor()
  await stage.getByText('The lexer dropped a token.').waitFor()
  assert.not(await composer().isVisible())
  await screenshot(page, 'newer-theater')
  await openTab(page, 'Chat')
  await composer().waitFor()
})

testPage('the preview dialog opens above the page, and Escape closes it', afterOneTurn(), async () => {
  await page.getByRole('button', { name: 'Request preview' }).click()
  await page.getByRole('dialog').getByText('Why does the parser fail?').first().waitFor()
  await screenshot(page, 'newer-preview')
  await page.keyboard.press('Escape')
  await page.getByRole('dialog').waitFor({ state: 'detached' })
})

for (const [language, label] of Object.entries({ zh: '请求预览', ja: 'Request preview' })) {
  const findButton = () => page.getByRole('button', { name: label }).waitFor()
  testPage(
    `with the language ${language} the button reads "${label}"`,
    afterOneTurn(),
    findButton,
    `&language=${language}`,
  )
}

test.run()
