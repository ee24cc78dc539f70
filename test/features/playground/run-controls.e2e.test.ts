import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND } from '../../../dev/post-run.ts'
import { answeredSession } from '../../e2e/faults-support.ts'
import { openTab, screenshot, startBrowser } from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { button, completionRequests, expectDocument, openEditor, runEnded } from '../../rig/playground.ts'

let dsh, browser, page
const sentLimits = () => completionRequests(dsh).map(({ body }) => body.max_tokens)
const scored = (text) => ({ text, logprob: -3, top: [[text, -3]] })
const position = (number) => page.getByRole('group', { name: new RegExp(`^Position ${number}:`) })
const hasFocus = (selector) => page.waitForFunction((wanted) => document.activeElement.matches(wanted), selector)

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh({ config: { features: { suggest: false } } }), startBrowser()])
  page = await browser.newPage(dsh)
})
test.before.each(async () => {
  await openEditor(page, dsh, await answeredSession(dsh, PLAYGROUND, ' One'))
  await expectDocument(page, 'Begin. One')
  dsh.endpoint.reset()
})
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('a double click on Run is one run, and one on Stop starts none', async () => {
  dsh.endpoint.script({ text: [' two', ' three'], hold: { after: 1 } })
  await page.locator('.pl-run').dblclick({ delay: 60 })
  await expectDocument(page, 'Begin. One two')
  assert.not(completionRequests(dsh)[0].closedEarly)
  await page.locator('.pl-run').dblclick({ delay: 200 })
  await runEnded(page, 'stopped')
  assert.is(completionRequests(dsh).length, 1)
})

test('a number out of range is refused with its range while it is out of sight, and Mod+Enter runs from a field', async () => {
  const field = page.getByLabel('max_tokens')
  await field.selectText()
  await page.keyboard.type('8192')
  await button(page, 'Run settings and branches').click()
  for (const leave of [() => {}, () => openTab(page, 'Chat').then(() => openTab(page, 'Completion'))]) {
    await leave()
    await button(page, 'Run').click()
    await page
      .getByRole('alert')
      .getByText(/max_tokens is “8192”.*from 1 to 4096/)
      .waitFor()
  }
  await button(page, 'Run settings and branches').click()
  assert.is(await field.inputValue(), '8192')
  dsh.endpoint.script({ text: ' two' })
  await field.fill('12')
  await field.press('Control+Enter')
  await expectDocument(page, 'Begin. One two')
  assert.equal([sentLimits(), await page.getByRole('alert').count()], [[12], 0])
})

test('"dsh does not answer" goes when the connection is back', async () => {
  await page.route('**/promptlab/**', (route) => route.abort())
  await button(page, 'Run').click()
  await page.getByText('dsh does not answer').first().waitFor()
  await page.unroute('**/promptlab/**')
  await page.getByText('The connection is back').waitFor()
  await page.getByText('dsh does not answer').waitFor({ state: 'detached' })
})

test('Logprob keeps its position and the focus when a run ends, and the focus when a bar starts one', async () => {
  await openTab(page, 'Logprob')
  const gate = Promise.withResolvers()
  dsh.endpoint.script({ text: [' a', ' b', ' c', ' d'].map(scored), hold: { after: 3, until: gate.promise } })
  await page.getByLabel('max_tokens').press('Control+Enter')
  await position(3).waitFor()
  await page.locator('.pl-positions').press('End')
  gate.resolve()
  await runEnded(page)
  await position(4).waitFor()
  assert.is(await position(3).getAttribute('data-current'), '')
  await hasFocus('.pl-positions')
  assert.equal(await page.locator('.pl-plot-bits span').allTextContents(), ['5', '2.5', '0'])
  assert.equal(await page.locator('.pl-plot-positions span').allTextContents(), ['1', '2', '3', '4'])
  await screenshot(page, 'logprob-axes')

  dsh.endpoint.script({ text: [scored(' e')] })
  await page.keyboard.press('Enter')
  await expectDocument(page, 'Begin. One a b c e')
  await runEnded(page)
  await hasFocus('.pl-positions')
})

test('after a refused run, Logprob says that it wrote nothing and why', async () => {
  await openTab(page, 'Logprob')
  dsh.endpoint.script({ status: 400, message: 'no such model' })
  await button(page, 'Run').click()
  await runEnded(page, 'failed')
  await page.getByText('This run wrote nothing').waitFor()
  await page.getByRole('alert').getByText('no such model').waitFor()
  assert.is(await page.getByText('Run the document').count(), 0)
})

test('at 200% zoom, Logprob shows a whole card of five candidates', async () => {
  await openTab(page, 'Logprob')
  await page.getByLabel('Candidates', { exact: true }).fill('5')
  await button(page, 'Run').click()
  await position(2).waitFor()
  await button(page, 'Run').waitFor()
  await page.setViewportSize({ width: 640, height: 400 })
  await page.waitForFunction(() => document.querySelector('.pl-logprob').getBoundingClientRect().x < 100)
  await screenshot(page, 'logprob-zoomed-top')
  const shareInView = (element) => {
    element.closest('.pl-positions').scrollIntoView()
    return new Promise((resolve) =>
      new IntersectionObserver(([entry]) => resolve(entry.intersectionRatio)).observe(element),
    )
  }
  const share = await position(1).evaluate(shareInView)
  await screenshot(page, 'logprob-zoomed')
  assert.ok(share > 0.99, `${share} of the card is in view`)
})

test.run()
