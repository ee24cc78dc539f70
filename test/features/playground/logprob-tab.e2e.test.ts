import { readFileSync } from 'node:fs'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND, postRun } from '../../../dev/post-run.ts'
import { accessibilityFaults, narrowWindow, openTab, screenshot, startBrowser } from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { button, completionRequests, expectDocument, openEditor, runEnded, shadingShown } from '../../rig/playground.ts'

let dsh, browser, page, sessionId
const card = (position) => page.getByRole('group', { name: new RegExp(`^Position ${position}:`) })
const TOKENS = [
  {
    text: '=1+1',
    logprob: Math.log(0.5),
    top: [
      ['=1+1', Math.log(0.5)],
      ['__proto__', Math.log(0.25)],
      ['1', Math.log(0.125)],
    ],
  },
  {
    text: '\n',
    logprob: Math.log(0.02),
    top: [
      ['\t', Math.log(0.6)],
      ['<｜end▁of▁sentence｜>', Math.log(0.3)],
      ['<img src=x>', -9999],
    ],
  },
]

async function downloaded(name) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()])
  return readFileSync(await file.path(), 'utf8')
}

test.before(async () => {
  ;[dsh, browser] = await Promise.all([startDsh(), startBrowser()])
  dsh.endpoint.script({ text: TOKENS })
  sessionId = await dsh.createSession(PLAYGROUND)
  await postRun(dsh, sessionId, 'Sum: ')
  await dsh.turnEnd(sessionId, 1)
  page = await browser.newPage(dsh)
  await openEditor(page, dsh, sessionId, 'Logprob')
})
test.after.each(() => assert.equal(page.errors.splice(0), []))
test.after(() => Promise.all([browser.close(), dsh.stop()]))

test('each position shows its candidates, the sampled one and what is left over', async () => {
  await card(2).waitFor()
  assert.equal(await card(1).getByRole('option').allTextContents(), [
    '=1+150.0%',
    '__proto__25.0%',
    '112.5%',
    'all others12.5%',
  ])
  assert.equal(await card(2).getByRole('option').allTextContents(), [
    '⇥60.0%',
    '<｜end▁of▁sentence｜>30.0%',
    '↵2.0%',
    '<img␣src=x>–',
    'all others8.0%',
  ])
  assert.equal(await page.locator('[data-sampled] bdi').allTextContents(), ['=1+1', '↵'])
  assert.is(await card(2).getByRole('option').nth(1).getAttribute('aria-disabled'), 'true')
  await page.getByText('Perplexity 10.00').waitFor()
  await button(page, 'Least certain token').click()
  assert.is(await card(2).getAttribute('data-current'), '')
  assert.equal(await accessibilityFaults(page), [])
})

test('the exports hold every candidate, and a formula stays text', async () => {
  const rows = (await downloaded('Export CSV')).trim().split('\r\n')
  assert.is(rows.length, 8)
  assert.match(rows[1], /^1,1,"""=1\+1""",true,-0\.693,0\.5/)
  const { positions, text } = JSON.parse(await downloaded('Export JSON'))
  assert.equal(
    [text, positions[1].candidates.at(-1)],
    ['=1+1\n', { token: '<img src=x>', logprob: null, sampled: false }],
  )
})

test('a bar branches with the tab’s own settings, into the document that both tabs share', async () => {
  await page.getByLabel('max_tokens').fill('7')
  await page.getByLabel('Candidates', { exact: true }).fill('12')
  dsh.endpoint.script({ text: ' ok' })
  await card(1)
    .getByRole('option', { name: /__proto__/ })
    .click()
  await expectDocument(page, 'Sum: __proto__ ok')
  await runEnded(page)
  const { prompt, max_tokens, logprobs } = completionRequests(dsh).at(-1).body
  assert.equal([prompt, max_tokens, logprobs], ['Sum: __proto__', 7, 12])
  await openTab(page, 'Completion')
  await expectDocument(page, 'Sum: __proto__ ok')
  assert.is(await page.getByLabel('max_tokens').inputValue(), '8')
  await openTab(page, 'Logprob')
})

test('an earlier run opens without touching the document, and branches by keyboard', async () => {
  await page.locator('.pl-node').first().click()
  await card(2).waitFor()
  await expectDocument(page, 'Sum: __proto__ ok')
  dsh.endpoint.script({ text: 'tab' })
  for (const key of ['ArrowRight', 'Enter']) await page.locator('.pl-positions').press(key)
  await expectDocument(page, 'Sum: =1+1\ttab')
  await runEnded(page)
})

test('all 4,096 positions of 20 candidates are kept, in few elements', async () => {
  await page.getByLabel('max_tokens').fill('4096')
  await page.getByLabel('Candidates', { exact: true }).fill('20')
  await button(page, 'Run').click()
  await runEnded(page, 'length')
  await page.reload()
  await page.locator('.pl-positions').press('End')
  await card(4096).waitFor()
  assert.ok((await card(4096).getByRole('option').count()) >= 21)
  assert.ok((await page.locator('.pl *').count()) <= 2500)
  assert.is(JSON.parse(await downloaded('Export JSON')).positions.length, 4096)
})

test('both tabs are accessible in the dark, in Chinese and at 800 px', async () => {
  const narrow = await browser.newPage(dsh, { dark: true, locale: 'zh-CN' })
  await openEditor(narrow, dsh, sessionId, '续写')
  await narrowWindow(narrow, 800)
  for (const [tab, shown, name] of [
    ['续写', '.pl-legend', 'completion'],
    ['Token 概率', '.pl-position', 'logprob'],
  ]) {
    await openTab(narrow, tab)
    await narrow.locator(shown).first().waitFor()
    await shadingShown(narrow)
    assert.equal(await accessibilityFaults(narrow), [])
    await screenshot(narrow, `${name}-dark-zh-800`)
  }
})

test.run()
