// The floor is splitting the same text into lines and keeping JSON.parse of each. `core` or `page` runs one half.
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { parseLog } from '../../src/log/index.ts'
import { Player } from '../../src/theater/player.ts'
import { record } from '../../src/theater/recorder.ts'
import { rowsOf } from '../../src/theater/rows.ts'
import { plantSession } from '../rig/stored-sessions.ts'
import { button, openTheater, press } from '../e2e/theater-support.ts'
import { openSession, openTab, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { scratch } from '../rig/paths.ts'
import { bestOf, percentile, report } from './measure.ts'

setFlagsFromString('--expose-gc')
const collect = runInNewContext('gc')
const ms = (value) => `${value.toPrecision(3)} ms`
const floorOf = (text) => text.split('\n').map((line) => line && JSON.parse(line))

function playable(text) {
  const player = new Player(record(parseLog(text)))
  player.seek(player.pace.duration)
  return player
}

async function usedBytes() {
  // Earlier results can linger on the stack, and a buffer is freed only some time after its collection.
  for (let round = 0; round < 3; round++) await sleep(10).then(() => collect())
  return process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers
}

async function keptBytes(make) {
  const holder = [make()]
  const withIt = await usedBytes()
  holder.length = 0
  return withIt - (await usedBytes())
}

async function seekMs(player) {
  const view = { tape: player.tape, include: () => true, unfolded: new Set() }
  const seeks = 2000
  const total = await bestOf(7, () => {
    for (let count = 0; count < seeks; count++) {
      player.seek(((count * 0.618) % 1) * player.pace.duration)
      rowsOf({ ...view, shown: player.shown }, 50)
    }
  })
  return total / seeks
}

async function core() {
  for (const format of [0, 4]) {
    let smallSeek
    const cases = [
      [10_000, 'mixed'],
      [100_000, 'mixed'],
      [1_000_000, 'mixed'],
      [1_000_000, 'huge-block'],
      [1_000_000, 'long-line'],
      [1_000_000, 'cjk'],
      [100_000, 'tiny-turns'],
    ]
    for (const [deltas, shape] of cases) {
      const text = Buffer.from(makeLog({ deltas, format, shape })).toString()
      const name = `format ${format}, ${deltas / 1000}k ${shape}`
      let [floor, ours] = [Infinity, Infinity]
      const runs = Math.ceil(300_000 / deltas)
      for (let round = 0; round < 7; round++) {
        floor = Math.min(floor, await bestOf(runs, () => floorOf(text)))
        ours = Math.min(ours, await bestOf(runs, () => playable(text)))
      }
      report(`${name}: text to timeline`, ours / floor, {
        atMost: deltas >= 100_000 ? 1.4 : undefined,
        detail: `${ms(ours)}, floor ${ms(floor)}`,
      })
      const heap = await keptBytes(() => playable(text))
      report(`${name}: heap kept`, heap / (await keptBytes(() => floorOf(text))), {
        atMost: 1,
        detail: `${(heap / 2 ** 20).toFixed(1)} MB`,
      })
      const seek = await seekMs(playable(text))
      smallSeek ??= seek
      if (deltas < 1_000_000) continue
      report(`${name}: seek with its rows`, seek / floor, { atMost: 0.005, detail: ms(seek) })
      report(`${name}: the same, against 10k`, seek / smallSeek, { atMost: 2 })
    }
  }
}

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
    if (urls.get(requestId)?.includes('session.history')) bytes.theirs += dataLength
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

async function inThePage() {
  const dsh = await startDsh({ config: { features: { suggest: false } } })
  const browser = await startBrowser()
  try {
    const small = await dsh.createSession()
    await dsh.turn(small, 'Hello')
    const id = await plantSession(dsh, small, 'session-100k', (options) => makeLog({ ...options, deltas: 100_000 }))
    await (await timeToReady(browser, dsh, id)).close()

    const page = await browser.newPage(dsh, { width: 1440, height: 900 })
    await openTheater(page, dsh, small)
    await page.getByLabel('Speed').selectOption('8')
    for (const [deltas, shape] of [
      [1_000_000, 'mixed'],
      [130_000, 'huge-block'],
      [130_000, 'long-line'],
      [130_000, 'cjk'],
      [100_000, 'tiny-turns'],
    ]) {
      const name = `${deltas / 1000}k ${shape}`
      const path = join(scratch(), 'session.jsonl')
      writeFileSync(path, makeLog({ deltas, shape }))
      await button(page, 'Compare').click()
      await page.evaluate(() => {
        window.longestTask = 0
        new PerformanceObserver((list) =>
          list.getEntries().forEach(({ duration }) => (window.longestTask = Math.max(window.longestTask, duration))),
        ).observe({ type: 'longtask' })
      })
      await page.locator('.pl input[type="file"]').setInputFiles(path)
      await button(page, 'Play B alone').click()
      report(`${name}: longest task while its file loads`, await page.evaluate(() => window.longestTask), {
        unit: 'ms',
      })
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
      await button(page, 'Close the comparison').click()
    }
  } finally {
    await browser.close()
    await dsh.stop()
  }
}

if (!process.argv.includes('page')) await core()
if (!process.argv.includes('core')) await inThePage()
