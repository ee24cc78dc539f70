// Request preview in the real dsh and Chromium, on a session of 2,000 messages with a 5 MB tool result and on every shape.
import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT, scratch } from '../../dev/paths.ts'
import { sessionRow, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { plantSession } from '../rig/stored-sessions.ts'
import { bestOf, median, ms, report } from './measure.ts'
import { createGrowth, SEED, SHAPES } from './sizes.ts'

const RESULT_LENGTH = 5_000_000
const HUGE = { messages: 2000, hugeToolResult: RESULT_LENGTH }
const OPENINGS = 5
const STEPS = 24

/** From a click on `target` until the frame after `selector` shows other text than before. */
const timeClick = (target, selector) =>
  target.evaluate(async (element, selector) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    const read = () => document.querySelector(selector)?.textContent
    const before = read()
    await frame()
    const started = performance.now()
    element.click()
    do await frame()
    while (!read() || read() === before)
    return performance.now() - started
  }, selector)

async function open(browser, dsh, title) {
  const page = await browser.newPage(dsh, { width: 1440, height: 900 })
  const session = await timeClick(await sessionRow(page, title), '[data-chat-flow-kind]')
  const preview = await timeClick(page.getByRole('button', { name: 'Request preview' }), '.pl-preview-row')
  return { page, session, preview }
}

/** The median step on each tab, at the end of its list, and the most elements seen. */
async function stepping(page) {
  const times = {}
  let elements = 0
  for (const name of ['Request', 'What changed', 'Tokens', 'Body']) {
    await page.getByRole('dialog').getByRole('tab', { name }).click()
    await page.getByRole('tabpanel', { name }).getByRole('region', { name }).press('End')
    const steps = []
    for (let step = 0; step < STEPS; step++) {
      const button = page.getByRole('button', { name: step % 8 < 4 ? 'Previous request' : 'Following request' })
      steps.push(await timeClick(button, '.pl-preview-summary strong'))
    }
    times[name] = median(steps)
    elements = Math.max(elements, await page.locator('.pl, .pl *').count())
  }
  return { times, elements }
}

async function download(page) {
  const started = performance.now()
  const button = page.getByRole('button', { name: 'Download JSON' })
  const [file] = await Promise.all([page.waitForEvent('download'), button.click()])
  const time = performance.now() - started
  const { messages } = JSON.parse(readFileSync(await file.path(), 'utf8'))
  const share = (messages[2].content[0].content ?? messages[2].content)[0].text.length / RESULT_LENGTH
  const detail = `${messages.length} messages, masked, in ${ms(time)}`
  report('download: share of the 5 MB result', 100 * share, { unit: '%', atLeast: 100, detail })
}

async function inPage() {
  const dsh = await startDsh({ config: { features: { suggest: false } } })
  const browser = await startBrowser()
  const neighbour = await dsh.createSession()
  await dsh.turn(neighbour, 'Hello')
  for (const [title, options] of Object.entries({ small: { messages: 20 }, huge: HUGE })) {
    const sessionId = await plantSession(dsh, neighbour, `session-${title}`, (base) => makeLog({ ...base, ...options }))
    await dsh.rpc('session.rename', { sessionId, title })
  }
  // dsh stores the titles of its session list a few seconds late.
  await sleep(7000)

  const openings = []
  for (let run = 0; run < OPENINGS; run++) {
    // A new process has read nothing yet, neither for dsh nor for us.
    await dsh.restart()
    const { page, ...times } = await open(browser, dsh, 'huge')
    openings.push(times)
    await page.context().close()
  }
  const [session, preview] = ['session', 'preview'].map((key) => median(openings.map((times) => times[key])))
  const detail = `${ms(preview)} against ${ms(session)}`
  report('first paint / dsh opening the session, both cold', preview / session, { atMost: 0.5, detail })

  const small = await stepping((await open(browser, dsh, 'small')).page)
  const { page } = await open(browser, dsh, 'huge')
  const huge = await stepping(page)
  for (const [name, time] of Object.entries(huge.times)) {
    const detail = `${ms(time)} against ${ms(small.times[name])}`
    report(`step, 2,000 / 20 messages: ${name}`, time / small.times[name], { atMost: 2, detail })
  }
  report('our elements in the page', huge.elements, { unit: '', atMost: 2000 })
  await download(page)
  await browser.close()
  await dsh.stop()
}

/** A tenth of the usual sizes: beyond that, dsh's own Chat takes too long to show one huge block. */
async function inEveryShape() {
  const dsh = await startDsh({ config: { features: { suggest: false } } })
  const browser = await startBrowser()
  const neighbour = await dsh.createSession()
  await dsh.turn(neighbour, 'Hello')
  const growth = createGrowth()
  for (const [shape, sizes] of Object.entries(SHAPES)) {
    for (const deltas of sizes.map((size) => size / 10)) {
      const title = `${shape}-${deltas}`
      const makeText = (base) => makeLog({ ...base, deltas, shape, seed: SEED })
      await dsh.rpc('session.rename', { sessionId: await plantSession(dsh, neighbour, title, makeText), title })
      const { page, session, preview } = await open(browser, dsh, title)
      growth.add(`${shape}, first paint / dsh opening the session`, preview, session)
      const next = page.getByRole('button', { name: 'Following request' })
      growth.add(`${shape}, a step / the same`, await timeClick(next, '.pl-preview-summary strong'), session)
      await page.keyboard.press('Escape')
      const theater = await timeClick(page.getByRole('tab', { name: 'Theater' }), '.pl-th-row')
      growth.add(`${shape}, the Theater tab / the same`, theater, session)
      await page.context().close()
      await dsh.rpc('workspace.archiveSession', { sessionId: title })
    }
  }
  growth.print()
  await Promise.all([browser.close(), dsh.stop()])
}

async function inTerminal() {
  const file = join(scratch(), 'session.jsonl')
  writeFileSync(file, makeLog(HUGE))
  const time = (...args) => bestOf(5, () => execFileSync(process.execPath, args, { stdio: 'ignore' }))
  const floor = await time(
    '-e',
    `console.log(JSON.stringify(fs.readFileSync(process.argv[1], 'utf8').trim().split('\\n').map((line) => JSON.parse(line))))`,
    file,
  )
  for (const flags of [[], ['--no-mask'], ['--diff']]) {
    const taken = await time(join(ROOT, 'lib', 'cli.js'), 'request', file, ...flags)
    const detail = `${ms(taken)} against ${ms(floor)}`
    report(`${['promptlab request', ...flags].join(' ')} / parsing and printing the log`, taken / floor, { detail })
  }
}

await inPage()
await inEveryShape()
await inTerminal()
