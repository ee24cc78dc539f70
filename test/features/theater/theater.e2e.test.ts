import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { scratch } from '../../../dev/paths.ts'
import { until } from '../../../dev/until.ts'
import { ENDLESS_FRAME, misstatedZip, zstdFrame, zstdFrames } from '../../core/log/containers.ts'
import { scriptedRun } from '../../core/timeline/scripted-run.ts'
import { accessibilityFaults, narrowWindow, openTab, screenshot, startBrowser } from '../../rig/browser.ts'
import { API_KEY, startDsh } from '../../rig/dsh.ts'
import { makeLog } from '../../rig/make-log.ts'
import { plantSession, storedLog } from '../../rig/stored-sessions.ts'
import { QUIET_TOOL } from '../preview/support.ts'
import { button, dropFile, newest, openTheater, press, stage } from './support.ts'

const MARKUP = '<img src=x onerror="window.owned=1"></script>'
let dsh, browser, page, first, second

async function twoSteps(answer) {
  // Standard mode tells the model the time, so no two of its sessions send the same request.
  const id = await dsh.createSession('minimal')
  dsh.endpoint.script(
    { text: ['Lo', 'st', ' here', ' too'], cutAfterBytes: 700 },
    {
      reasoning: ['I', ' should', ' look'],
      toolCalls: [{ name: 'quiet', arguments: { look: 'around' } }],
    },
    { text: answer, paceMs: 40, delayMs: 500 },
  )
  await dsh.turn(id, 'What is here?')
  return id
}

const shows = (text, deck) => until(async () => (await newest(page, deck)) === text, text)

test.before(async () => {
  dsh = await startDsh({ config: { features: { suggest: false }, theater: { maxPauseMs: 3000 } }, patch: QUIET_TOOL })
  first = await twoSteps(['One', ' small', ' folder', ' only.'])
  second = await twoSteps(['One sm', 'all file only.'])
  await dsh.rpc('session.rename', { sessionId: second, title: 'Second run' })
  browser = await startBrowser()
  page = await browser.newPage(dsh, { width: 1440, height: 900 })
  await openTheater(page, dsh, first, 'First run')
})

test.after.each(() => assert.equal(page.errors.splice(0), []))

test.after(async () => {
  await browser?.close()
  await dsh?.stop()
})

test('it opens paused at the prompt, and plays delta by delta to the end', async () => {
  assert.is((await stage(page))[0], 'prompt: What is here?')
  assert.is(await page.getByLabel('Max pause').inputValue(), '3000')
  await page.evaluate(() => {
    const seen = (window.seen = new Set())
    const rows = document.querySelector('.pl-th-rows')
    new MutationObserver(() => seen.add(rows.lastElementChild.querySelector('.pl-th-text').textContent)).observe(rows, {
      subtree: true,
      childList: true,
      characterData: true,
    })
  })
  await page.getByLabel('Speed').selectOption('0.5')
  await page.locator('.pl-th-poster').click()
  await shows('text: One small folder only.')
  await button(page, 'Play').waitFor()
  assert.ok((await page.evaluate(() => [...window.seen])).some((text) => /^One( small)?( folder)?$/.test(text)))
  const kinds = (await stage(page)).map((row) => row.split(':')[0]).filter((kind) => kind !== 'context')
  assert.equal(kinds, ['prompt', 'text', 'note', 'reasoning', 'call', 'result', 'text'])
  assert.match(await page.locator('.pl-th-failed').textContent(), /^Lo/)
  await screenshot(page, 'theater-light')
  assert.equal(await accessibilityFaults(page), [])
})

test('the keyboard steps, jumps, hides and explains', async () => {
  await press(page, 'End', ',', ',')
  assert.is(await newest(page), 'text: One small')
  await press(page, '.', '+', '+', 'Home')
  assert.is(await page.getByLabel('Speed').inputValue(), '1.5')
  await press(page, ']')
  assert.match(await newest(page), /^note: /)
  await press(page, 'End', 'r', 't')
  assert.not.match((await stage(page)).join(), /reasoning|call|result/)
  await press(page, 'r', 't', '-', '?')
  await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor()
  assert.equal(await accessibilityFaults(page), [])
  await page.keyboard.press('Escape')
  await page.keyboard.press('Space')
  await button(page, 'Pause').click()
  assert.not.match((await stage(page)).join(), 'only.')
})

test('search, markers, the scrubber and the timings all move the playhead', async () => {
  await press(page, '/')
  await page.keyboard.type('E SMALL f')
  await page.keyboard.press('Enter')
  assert.equal(
    [await newest(page), await page.locator('.pl-th mark').textContent()],
    ['text: One small folder', 'e small f'],
  )
  await page.getByRole('searchbox', { name: 'Search the session' }).fill('')
  await page.locator('.pl-th-marks [data-kind="tool"]').click()
  assert.match(await newest(page), /^call: /)
  const { width } = await page.getByRole('slider').boundingBox()
  await page.getByRole('slider').click({ position: { x: width - 0.5, y: 10 } })
  assert.is(await newest(page), 'text: One small folder only.')
  await button(page, 'Timings').click()
  await page.locator('.pl-th-timings').getByRole('button', { name: '1.2', exact: true }).click()
  assert.is(await newest(page), 'text: One')
  assert.equal(await accessibilityFaults(page), [])
  await button(page, 'Timings').click()
})

test('the place survives another max pause and another tab', async () => {
  await page.getByLabel('Max pause').selectOption('200')
  await page.getByText(/of silence compressed/).waitFor()
  await openTab(page, 'Chat')
  await openTab(page, 'Theater')
  await shows('text: One')
})

test('a step opens its request', async () => {
  await button(page, 'Open the request of Turn 1 · step 1 · attempt 2').click()
  const dialog = page.getByRole('dialog', { name: 'Request preview' })
  await dialog.locator('.pl-preview-summary').getByText('Turn 1, step 1, attempt 2').waitFor()
  await page.keyboard.press('Escape')
})

test('a comparison finds the character, the words and the cause', async () => {
  await button(page, 'Compare').click()
  await page.getByRole('dialog').getByText('Second run').waitFor()
  assert.equal(await accessibilityFaults(page), [])
  await page.keyboard.type('second')
  await page.keyboard.press('Enter')
  await page.getByText('parted in sampling').waitFor()
  assert.is(await page.locator('.pl-th :focus').count(), 1)
  assert.equal(await page.locator('.pl-th-diff :is(del, ins)').allTextContents(), ['folder', 'file'])
  for (const side of ['A', 'B']) await button(page, `${side} Turn 1 · step 2 · Text · character 12`).click()
  assert.equal(await page.locator('.pl-th mark').allTextContents(), ['o', 'i'])
  await screenshot(page, 'theater-comparison')
  assert.equal(await accessibilityFaults(page), [])
  await press(page, 'Home', 'Space')
  await shows('text: One small folder only.', 0)
  await shows('text: One small file only.', 1)
})

test("dsh's own files compare as the same run, and an unreadable one never does", async () => {
  const download = await dsh.request(`/api/session.export?sessionId=${first}`)
  for (const content of [Buffer.from(await download.arrayBuffer()), readFileSync(await storedLog(dsh, first))]) {
    await dropFile(page, 'copy', content)
    await page.getByText('The runs are the same.').waitFor()
    await button(page, 'Close the comparison').click()
  }
  await dropFile(page, 'notes.txt', 'hello')
  assert.match(await page.locator('.pl').getByRole('alert').textContent(), /notes\.txt could not be read.*line 1/)
  assert.is(await page.locator('.pl-th-comparison').count(), 0)
})

test('a zip that fails its checksum says so', async () => {
  await dropFile(
    page,
    'spoiled.zip',
    misstatedZip(scriptedRun({ format: 0 }), 'checksum', (sum) => sum ^ 1),
  )
  await page
    .locator('.pl')
    .getByRole('alert')
    .filter({ hasText: /spoiled\.zip.*fails its checksum/ })
    .waitFor()
  assert.is(await page.locator('.pl-th-comparison').count(), 0)
})

test('a frame that the decoder never finishes is damage, and the page answers meanwhile', async () => {
  const frames = zstdFrames(scriptedRun({ format: 0 }), 1)
  const started = page.waitForEvent('worker')
  await dropFile(page, 'endless.zstd', Buffer.concat(frames.toSpliced(3, 0, ENDLESS_FRAME)))
  await started
  await press(page, '?')
  await page.getByRole('dialog').waitFor()
  await page.keyboard.press('Escape')
  const byte = Buffer.concat(frames.slice(0, 3)).length
  await page.getByText(`damaged at line 4: the zstd frame at byte ${byte} cannot be unpacked`).waitFor()
  await until(() => page.workers().length === 0, 'the end of the worker')
})

test('a file of many frames is unpacked to its end', async () => {
  const frames = scriptedRun({ format: 0 })
    .match(/[^]{1,4}/gu)
    .map(zstdFrame)
  assert.ok(frames.length > 600)
  await dropFile(page, 'many.zstd', Buffer.concat(frames))
  await button(page, 'Play B alone').click()
  await press(page, 'End')
  await until(async () => (await stage(page)).includes('text: 有两个'), 'the last answer')
  await button(page, 'Close the comparison').click()
})

test('a comparison with a file says where the requests differed', async () => {
  const rows = [{ type: 'session', version: 4, id: 'file' }, ...(await dsh.events(second))]
  await dropFile(
    page,
    'other.jsonl',
    rows.map((row) => JSON.stringify(row).replace(/("system\/message".*?"text":")/, '$1Be brief. ')).join('\n'),
  )
  await page.getByText('The requests differed, first in the system prompt.').waitFor()
})

test('a dropped file plays alone, and markup in it stays text', async () => {
  const text = scriptedRun({ format: 0, prompt: MARKUP, tool: MARKUP, result: MARKUP, answer: [...MARKUP] })
  await dropFile(page, `${MARKUP}.zstd`, Buffer.concat(zstdFrames(text)).subarray(0, -6))
  await page.getByText(/cut off at line/).waitFor()
  await button(page, 'Play B alone').click()
  await press(page, 'End')
  assert.is((await stage(page)).filter((row) => row.endsWith(MARKUP)).length, 3)
  assert.equal([await page.locator('.pl img').count(), await page.evaluate(() => window.owned)], [0, undefined])
  await button(page, 'Close the comparison').click()
})

test('it follows a running session, keeps a paused place, and shows a cancel', async () => {
  const gate = Promise.withResolvers()
  await press(page, 'End')
  dsh.endpoint.script(
    { text: ['Still', ' going', ' on'], hold: { after: 2, until: gate.promise } },
    { text: ['Cut', ' short', '.'], hold: { after: 2 } },
  )
  await dsh.prompt(first, 'More')
  await shows('text: Still going')
  assert.is(await button(page, 'Live').getAttribute('aria-pressed'), 'true')
  await press(page, ',')
  gate.resolve()
  await button(page, 'Live').waitFor({ state: 'detached' })
  assert.is(await newest(page), 'text: Still')
  await dsh.prompt(first, 'Again')
  await button(page, 'Live').click()
  await shows('text: Cut short')
  await dsh.rpc('session.cancel', { sessionId: first })
  await page.locator('.pl-th-label', { hasText: 'Cancelled' }).waitFor()
})

test('an export replays its turns offline, with secrets masked and markup as text', async () => {
  dsh.endpoint.script({ text: [MARKUP, ' ', API_KEY.slice(0, 9), API_KEY.slice(9), ' done'] })
  await dsh.turn(first, 'The key?')
  await shows(`text: ${MARKUP} ${API_KEY} done`)
  await button(page, 'Export').click()
  await page.getByLabel('From turn').fill('4')
  assert.equal(await accessibilityFaults(page), [])
  const [download] = await Promise.all([page.waitForEvent('download'), page.keyboard.press('Enter')])
  const path = join(scratch(), download.suggestedFilename())
  await download.saveAs(path)
  assert.not.match(readFileSync(path, 'utf8'), /rig0123|456789abcdef|What is here/)

  const offline = await browser.newPage({ url: pathToFileURL(path).href }, { offline: true, dark: true })
  await press(offline, 'Space')
  await until(async () => (await newest(offline)) === `text: ${MARKUP} [REDACTED_SECRET] done`)
  await screenshot(offline, 'theater-export')
  assert.equal(
    [await offline.evaluate(() => window.owned), offline.errors, await accessibilityFaults(offline)],
    [undefined, [], []],
  )
  await offline.close()
})

test('after a restart of dsh it keeps its place and goes on following', async () => {
  await press(page, 'End', ',')
  const before = await stage(page)
  await dsh.restart()
  dsh.endpoint.script({ text: 'Back again' })
  await dsh.turn(first, 'Hello?')
  await until(() => page.locator('.pl-th-marks [title*="Hello?"]').count())
  assert.equal(await stage(page), before)
  await press(page, 'End')
  await shows('text: Back again')
})

test('a long session is whole at once, and scrolls back without a jump or a growing page', async () => {
  const id = await plantSession(dsh, first, 'session-long', (options) => makeLog({ ...options, deltas: 20_000 }))
  await page.close()
  page = await browser.newPage(dsh, { dark: true, locale: 'zh-CN' })
  await openTheater(page, dsh, id, 'Long', '剧场')
  await narrowWindow(page)
  assert.ok(Number(await page.getByRole('slider').getAttribute('aria-valuemax')) > 300)
  await press(page, '9')
  const walk = await page.locator('.pl-th-scroller').evaluate(async (scroller) => {
    const settle = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))
    const firstCue = () => Number(scroller.querySelector('.pl-th-row').dataset.cue)
    const result = { from: firstCue(), drift: 0, elements: 0 }
    for (let count = 0; count < 60; count++) {
      const row = [...scroller.querySelectorAll('.pl-th-row')].find((each) => each.getBoundingClientRect().bottom > 300)
      const { top } = row.getBoundingClientRect()
      scroller.scrollTop -= 150
      await settle()
      result.drift = Math.max(result.drift, Math.abs(row.getBoundingClientRect().top - top - 150))
      result.elements = Math.max(result.elements, document.querySelectorAll('.pl *').length)
    }
    return { ...result, to: firstCue() }
  })
  assert.ok(walk.to < walk.from - 10 && walk.drift <= 1 && walk.elements < 2000, JSON.stringify(walk))
  await screenshot(page, 'theater-dark-chinese')
  assert.equal(await accessibilityFaults(page), [])
  await button(page, '回到播放位置').click()
  await button(page, '回到播放位置').waitFor({ state: 'detached' })
})

test('the stage stays at the playhead while it is narrowed', async () => {
  await press(page, '5')
  const below = await page.locator('.pl-th-scroller').evaluate(async (scroller) => {
    // Between frames, so that each new width meets the scroll event of the one before.
    const afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))
    for (let margin = 60; margin <= 360; margin += 60) {
      scroller.parentElement.style.marginRight = `${margin}px`
      await afterFrame()
    }
    return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight
  })
  assert.equal([below, await button(page, '回到播放位置').count()], [0, 0])
})

test('a key that scrolls up leaves the playhead before the next delta, and the end of the rows returns to it', async () => {
  const back = button(page, '回到播放位置')
  for (const key of ['ArrowUp', 'PageUp']) {
    await press(page, '6')
    // A dispatched key scrolls nothing, as a real one has not yet in its first frame.
    await page.locator('.pl-th-scroller').dispatchEvent('keydown', { key })
    assert.is(await back.count(), 1, key)
  }
  await press(page, '7', 'PageUp')
  await back.waitFor()
  await until(async () => (await press(page, 'PageDown'), (await back.count()) === 0))
})

test.run()
