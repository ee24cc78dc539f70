import { zipSync } from 'fflate'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND, postRun } from '../../../dev/post-run.ts'
import { until } from '../../../dev/until.ts'
import { zstdFrames } from '../../core/log/containers.ts'
import { scriptedRun } from '../../core/timeline/scripted-run.ts'
import { accessibilityFaults, screenshot, startBrowser } from '../../rig/browser.ts'
import { startDsh } from '../../rig/dsh.ts'
import { button, dropFile, newest, openTheater, press } from './support.ts'

const WORDS = ['One', ' two', ' three']
let dsh, browser, page, whole

const marks = () => page.locator('.pl-th mark').allTextContents()
const searchBox = () => page.getByRole('searchbox', { name: 'Search the session' })
const isRunning = async (id) => (await dsh.rpc('session.list')).items.find((item) => item.sessionId === id).running

/** A session whose first call runs a tool, and whose second gets `answer`. It returns once that call is made. */
async function toolThen(answer, title) {
  const sessionId = await dsh.createSession()
  const calls = () => dsh.endpoint.requests.filter(({ kind }) => kind === 'chat').length
  const before = calls()
  dsh.endpoint.script(
    { toolCalls: [{ name: 'bash', arguments: { command: 'echo found', description: 'Look' } }] },
    answer,
  )
  await dsh.prompt(sessionId, 'Count')
  await until(() => calls() === before + 2, 'the second call')
  await dsh.rpc('session.rename', { sessionId, title })
  return sessionId
}

const idle = (sessionId) => until(async () => !(await isRunning(sessionId)), 'the end of the turn')

async function cancel(sessionId) {
  await dsh.rpc('session.cancel', { sessionId })
  await idle(sessionId)
}

async function compareWith(title) {
  await button(page, 'Compare').click()
  await page.getByRole('dialog').getByText(title).click()
}

/** Resizes the window, and waits until dsh's sidebar has finished sliding. */
async function resize(width, height) {
  await page.setViewportSize({ width, height })
  await page.waitForFunction(
    (isNarrow) =>
      document.querySelector('.pl-th').getBoundingClientRect().x < 100 === isNarrow &&
      !document.getAnimations().some((animation) => animation instanceof CSSTransition),
    width < 800,
  )
}

/** Those of the elements that reach past the side of the window, or whose middle something else covers. */
const outOfSight = (selector) =>
  page.locator(selector).evaluateAll((elements) =>
    elements.flatMap((element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect()
      const onTop = document.elementFromPoint((left + right) / 2, (top + bottom) / 2)
      return left >= 0 && right <= innerWidth && element.contains(onTop) ? [] : element.textContent
    }),
  )

test.before(async () => {
  dsh = await startDsh({ config: { features: { suggest: false } } })
  whole = await toolThen({ text: WORDS }, 'Whole run')
  await idle(whole)
  browser = await startBrowser()
  page = await browser.newPage(dsh)
  await openTheater(page, dsh, whole, 'Whole run')
})

test.after.each(() => assert.equal(page.errors.splice(0), []))

test.after(async () => {
  await browser?.close()
  await dsh?.stop()
})

test('a search finds a tool by its name, and a highlight goes with its phrase', async () => {
  await searchBox().fill('BASH')
  await searchBox().press('Shift+Enter')
  assert.match(await newest(page), /^result: /)
  assert.equal(await page.locator('.pl-th-label mark').allTextContents(), ['bash'])
  await screenshot(page, 'theater-search-name')
  for (const phrase of ['nowhere', '']) {
    await searchBox().fill('tool call')
    await searchBox().press('Enter')
    assert.equal(await marks(), ['Tool call'])
    await searchBox().fill(phrase)
    assert.equal(await marks(), [])
  }
})

test('the player’s keys work from Speed, which keeps its own', async () => {
  const speed = page.getByLabel('Speed')
  await speed.focus()
  for (const key of ['End', ',', '2', 'End', ',']) await page.keyboard.press(key)
  assert.equal([await newest(page), await speed.inputValue()], ['text: One two', '1'])
  for (const key of ['ArrowDown', '+']) await page.keyboard.press(key)
  assert.is(await speed.inputValue(), '2')
  await page.keyboard.press('Space')
  await until(async () => (await newest(page)) === 'text: One two three', 'the rest of the answer')
})

test('a comparison says that a run still runs, and then that it was stopped', async () => {
  const other = await toolThen({ text: WORDS, hold: { after: 2 } }, 'Held run')
  await openTheater(page, dsh, other, 'Held run')
  await until(async () => (await newest(page)) === 'text: One two', 'the held answer')
  await compareWith('Whole run')
  await page.getByText('The runs match as far as they can be read, but A is still running').waitFor()
  await button(page, 'Live').click()
  await cancel(other)
  await page.getByText('They part here because A was stopped.').waitFor()
  assert.equal(await page.locator('.pl-th-finding > .pl-th-diff ins').allTextContents(), [' three'])
  await screenshot(page, 'theater-stopped')
})

test('the keys outlive the button that had the focus', async () => {
  await button(page, 'Live').waitFor({ state: 'detached' })
  await page.keyboard.press('End')
  assert.equal([await newest(page, 0), await newest(page, 1)], ['note: ', 'text: One two three'])
})

test('only the current match of two runs is highlighted', async () => {
  await searchBox().fill('one two')
  for (const deck of [0, 1]) {
    await searchBox().press('Enter')
    assert.equal([await marks(), await page.locator(`[data-deck="${deck}"] mark`).count()], [['One two'], 1])
  }
  await searchBox().fill('')
})

test('at 390 px the verdict, its jumps and the preview’s tabs are all in sight', async () => {
  await resize(390, 844)
  await screenshot(page, 'theater-comparison-390')
  assert.equal(await outOfSight('.pl-th-verdict > *, .pl-th-cause, .pl-th-diff'), [])
  await button(page, 'Close the comparison').click()
  await press(page, 'End')
  await button(page, 'Open the request of Turn 1 · step 2').click()
  await page.locator('.pl-preview-tabs').waitFor()
  await screenshot(page, 'preview-390')
  assert.equal(
    await outOfSight('.pl-preview :is([role="tab"], input, .pl-preview-exports button, .pl-preview-tools button)'),
    [],
  )
  await page.keyboard.press('Escape')
  await resize(1280, 800)
})

test('a zip of a stored session’s folder opens', async () => {
  const stored = Buffer.concat(zstdFrames(scriptedRun()))
  await dropFile(page, 'folder.zip', zipSync({ 'id/session.v4.jsonl.zstd': stored }))
  await page.locator('[data-deck="1"]').getByText('List the files').waitFor()
  await button(page, 'Close the comparison').click()
})

test('a call that was cancelled before its first token has a row of timings', async () => {
  const silent = await toolThen({ text: WORDS, hold: { after: 0 } }, 'Silent run')
  await cancel(silent)
  await openTheater(page, dsh, silent, 'Silent run')
  await button(page, 'Timings').click()
  assert.equal(await page.locator('.pl-th-timings tbody th').allTextContents(), ['1.1', '1.2Cancelled'])
  await button(page, 'Timings').click()
})

test('each sample of a Playground run has its label', async () => {
  const sessionId = await dsh.createSession(PLAYGROUND)
  await postRun(dsh, sessionId, 'The owl', { samples: 3 })
  await idle(sessionId)
  await dsh.rpc('session.rename', { sessionId, title: 'Three samples' })
  await compareWith('Three samples')
  await button(page, 'Play B alone').click()
  await press(page, 'End')
  const labels = page.locator('[data-kind="text"] .pl-th-label')
  await until(async () => (await labels.count()) === 3, 'three samples')
  assert.equal((await labels.allTextContents()).toSorted(), ['Sample 1', 'Sample 2', 'Sample 3'])
  await screenshot(page, 'theater-samples')
  assert.equal(await accessibilityFaults(page), [])
})

test.run()
