// The Theater tab in the real dsh. For a file, the floor is the page reading it and parsing its lines.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { scratch } from '../../dev/paths.ts'
import { button, openTheater, press } from '../features/theater/support.ts'
import { openSession, openTab, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { plantSession } from '../rig/stored-sessions.ts'
import { bestOf, ms, percentile, report } from './measure.ts'
import { createGrowth, SEED, SHAPES } from './sizes.ts'

/** The time between frames while playing at 8×, or while the pointer drags across the scrubber. */
async function frameTimes(page, scrub) {
  const box = await page.getByRole('slider').boundingBox()
  if (scrub) {
    await page.mouse.move(box.x + 2, box.y + 10)
    await page.mouse.down()
  } else await press(page, '5', 'Space')
  const before = await page.getByRole('slider').getAttribute('aria-valuenow')
  const result = await page.getByRole('slider').evaluate(
    async (slider, { scrub, x, width }) => {
      const stamps = []
      let elements = 0
      for (let frame = 0; frame < 240; frame++) {
        stamps.push(await new Promise(requestAnimationFrame))
        if (scrub)
          slider.dispatchEvent(new PointerEvent('pointermove', { pointerId: 1, clientX: x + (width * frame) / 240 }))
        if (frame % 20 === 0) elements = Math.max(elements, document.querySelectorAll('.pl *').length)
      }
      return { gaps: stamps.slice(1).map((stamp, at) => stamp - stamps[at]), elements }
    },
    { scrub, ...box },
  )
  const position = await page.getByRole('slider').getAttribute('aria-valuenow')
  if (position === before) throw new Error('The playhead did not move.')
  await (scrub ? page.mouse.up() : press(page, 'Space'))
  return result
}

async function timeToReady(browser, dsh, id) {
  const page = await browser.newPage(dsh)
  const network = await page.context().newCDPSession(page)
  await network.send('Network.enable')
  const urls = new Map()
  const bytes = { theirs: 0, ours: 0 }
  network.on('Network.requestWillBeSent', ({ requestId, request }) => urls.set(requestId, request.url))
  network.on('Network.dataReceived', ({ requestId, dataLength }) => {
    if (/session(\.history|\/page)/.test(urls.get(requestId))) bytes.theirs += dataLength
    if (urls.get(requestId)?.includes('promptlab/tape')) bytes.ours += dataLength
  })
  const clickUntil = (target, selector) =>
    target.evaluate(async (element, selector) => {
      const started = performance.now()
      element.click()
      do await new Promise(requestAnimationFrame)
      while (!document.querySelector(selector))
      await new Promise(requestAnimationFrame)
      return performance.now() - started
    }, selector)

  await openSession(page, dsh, id, 'Hundred thousand')
  await page.locator('[data-chat-flow-kind="user"]').first().waitFor()
  const earlier = page.getByRole('button', { name: /Load (earlier|older)/ })
  const theirs = await bestOf(1, async () => {
    while ((await earlier.count()) > 0) {
      const rows = await page.locator('[data-chat-flow-kind]').count()
      await earlier.dispatchEvent('click')
      await page.waitForFunction((rows) => document.querySelectorAll('[data-chat-flow-kind]').length > rows, rows)
    }
  })
  await openTab(page, 'Trajectory')
  const ours = await clickUntil(page.getByRole('tab', { name: 'Theater' }), '.pl-th-row')
  report("100k ready in the tab, against dsh's paging back", ours / theirs, {
    atMost: 0.25,
    detail: `${ms(ours)}, dsh ${ms(theirs)}`,
  })
  report('the bytes for it', bytes.ours / bytes.theirs, {
    atMost: 0.1,
    detail: `${bytes.ours} against ${bytes.theirs}`,
  })
  return page
}

/** Chooses the file in the open picker. Gives the floor, the time until the comparison shows, and the longest task. */
async function compareWithFile(page, path) {
  const input = page.locator('.pl input[type="file"]')
  await input.evaluate((element) => {
    const frame = () => new Promise(requestAnimationFrame)
    async function time(file) {
      let longestTask = 0
      new PerformanceObserver((list) =>
        list.getEntries().forEach(({ duration }) => (longestTask = Math.max(longestTask, duration))),
      ).observe({ type: 'longtask' })
      const started = performance.now()
      while (!document.querySelector('.pl-th-comparison')) await frame()
      await frame()
      const ready = performance.now() - started
      await frame()
      const measured = { ready, longestTask }
      const floorStarted = performance.now()
      ;(await file.text()).split('\n').map((line) => line && JSON.parse(line))
      return { ...measured, floor: performance.now() - floorStarted }
    }
    element.addEventListener('change', () => (window.timed = time(element.files[0])), true)
  })
  await input.setInputFiles(path)
  return page.evaluate(() => window.timed)
}

/** A phrase that is nowhere, so that every cue is read. */
const searchAll = (page) =>
  page.locator('.pl-th input[type="search"]').evaluate(async (input) => {
    const started = performance.now()
    input.value = 'nowhere at all'
    input.dispatchEvent(new InputEvent('input', { bubbles: true }))
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    return performance.now() - started
  })

async function exportAll(page) {
  await button(page, 'Export').click()
  const save = page.getByRole('dialog').getByRole('button', { name: /Download/ })
  return bestOf(1, () => Promise.all([page.waitForEvent('download'), save.click()]))
}

async function reportFrames(page, name) {
  await page.getByLabel('Speed').selectOption('8')
  for (const scrub of [false, true]) {
    const { gaps, elements } = await frameTimes(page, scrub)
    const rate = 1000 / (gaps.reduce((a, b) => a + b) / gaps.length)
    report(`${name}: ${scrub ? 'scrubbing' : 'playing at 8×'}`, rate, {
      unit: 'fps',
      atLeast: 58,
      detail: `95% of frames within ${ms(percentile(gaps, 0.95))}`,
    })
    if (scrub) report(`${name}: our elements`, elements, { unit: '', atMost: 2000 })
  }
}

const dsh = await startDsh({ config: { features: { suggest: false } } })
const browser = await startBrowser()
const small = await dsh.createSession()
await dsh.turn(small, 'Hello')
const large = (options) => makeLog({ ...options, deltas: 100_000, seed: SEED })
await (await timeToReady(browser, dsh, await plantSession(dsh, small, 'session-100k', large))).context().close()

const growth = createGrowth()
const path = join(scratch(), 'session.jsonl')
for (const [shape, sizes] of Object.entries(SHAPES)) {
  for (const deltas of sizes) {
    writeFileSync(path, makeLog({ deltas, shape, seed: SEED }))
    const page = await browser.newPage(dsh, { width: 1440, height: 900 })
    await openTheater(page, dsh, small)
    await button(page, 'Compare').click()
    const { floor, ready, longestTask } = await compareWithFile(page, path)
    growth.add(`${shape}, a file to its comparison`, ready, floor)
    await button(page, 'Play B alone').click()
    if (deltas === sizes.at(-1)) {
      const name = `${deltas / 1000}k ${shape}`
      report(`${name}: longest task while its file loads`, longestTask, { unit: 'ms' })
      await reportFrames(page, name)
    }
    growth.add(`${shape}, search`, await searchAll(page), floor)
    growth.add(`${shape}, export`, await exportAll(page), floor)
    await page.context().close()
  }
  growth.print()
}
await Promise.all([browser.close(), dsh.stop()])
