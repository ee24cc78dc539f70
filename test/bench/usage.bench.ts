// The preview's list, its search and the Usage tab on 2,000 steps against 20, and `promptlab usage` on a large home.
import { execFileSync, spawnSync } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, scratch } from '../../dev/paths.ts'
import { zstdFrames } from '../core/log/containers.ts'
import { clickSession, openTab, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { plantSession } from '../rig/stored-sessions.ts'
import { bestOf, median, ms, report } from './measure.ts'

const RUNS = 7
const FAST_ENOUGH_MS = 100
/** Two steps take four messages. */
const MESSAGES = { small: 40, large: 4000 }
const SESSIONS = 1000
const DIFFERENT_LOGS = 20

/** From a click on `target`, or typing `text` into it, until the frame after `selector` shows other text than before. */
const timeUntilShown = (target, selector, text) =>
  target.evaluate(
    async (element, [selector, text]) => {
      const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
      const read = () => document.querySelector(selector)?.textContent
      const before = read()
      await frame()
      const started = performance.now()
      if (text) Object.assign(element, { value: text }).dispatchEvent(new Event('input', { bubbles: true }))
      else element.click()
      do await frame()
      while (!read() || read() === before)
      return performance.now() - started
    },
    [selector, text],
  )

async function timeViews(browser, dsh, title) {
  const page = await browser.newPage(dsh, { width: 1440, height: 900 })
  await clickSession(page, title)
  const times = { 'the list': [], 'a search': [], 'the Usage tab': [] }
  for (let run = 0; run < RUNS; run++) {
    // The runs start from the Theater, so that dsh's cost of taking its Chat down stays out.
    await openTab(page, 'Theater')
    await page.locator('.pl-th-row').first().waitFor()
    times['the Usage tab'].push(await timeUntilShown(page.getByRole('tab', { name: 'Usage' }), '.pl-usage-step'))
    const open = page.getByRole('button', { name: 'Request preview' })
    times['the list'].push(await timeUntilShown(open, '.pl-preview-attempt .pl-preview-deed'))
    await page.locator('.pl-preview-row').first().waitFor()
    const search = page.getByRole('searchbox', { name: 'Search the session' })
    times['a search'].push(await timeUntilShown(search, '.pl-preview-first', `Task ${run + 2}:`))
    await page.keyboard.press('Escape')
  }
  await page.context().close()
  return times
}

async function inPage() {
  const dsh = await startDsh({ config: { features: { suggest: false } } })
  const browser = await startBrowser()
  const neighbour = await dsh.createSession()
  await dsh.turn(neighbour, 'Hello')
  const times = {}
  for (const [title, messages] of Object.entries(MESSAGES)) {
    const sessionId = await plantSession(dsh, neighbour, `session-${title}`, (base) => makeLog({ ...base, messages }))
    await dsh.rpc('session.rename', { sessionId, title })
    times[title] = await timeViews(browser, dsh, title)
  }
  for (const [name, runs] of Object.entries(times.large)) {
    const [large, small] = [median(runs), median(times.small[name])]
    const detail = `${ms(large)} against ${ms(small)}; the first time ${ms(runs[0])} against ${ms(times.small[name][0])}`
    report(`2,000 / 20 steps: ${name}`, large / small, { atMost: Math.max(2, FAST_ENOUGH_MS / small), detail })
  }
  await Promise.all([browser.close(), dsh.stop()])
}

function makeHome(sessions) {
  const home = scratch()
  const logs = Array.from({ length: DIFFERENT_LOGS }, (_, seed) =>
    Buffer.concat(zstdFrames(makeLog({ seed: seed + 1, deltas: 1000 * (seed + 1) }), 5)),
  )
  for (let number = 0; number < sessions; number++) {
    const folder = join(home, 'sessions', `project-${number % 10}`, `session-${number}`)
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'session.v4.jsonl.zstd'), logs[number % DIFFERENT_LOGS])
  }
  return home
}

const FLOOR = `
  for (const file of fs.globSync(process.env.DSH_HOME + '/sessions/*/*/*')) {
    for (const line of zlib.zstdDecompressSync(fs.readFileSync(file)).toString().split('\\n')) if (line) JSON.parse(line)
  }`
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'
const USAGE = [join(ROOT, 'lib', 'cli.js'), 'usage', '--json']

function peakMegabytes(DSH_HOME) {
  const { stderr } = spawnSync(process.execPath, ['--import', PRINT_PEAK, ...USAGE], { env: { DSH_HOME } })
  return Number(stderr) / 1024
}

async function inTerminal() {
  const DSH_HOME = makeHome(SESSIONS)
  const time = (args) => bestOf(3, () => execFileSync(process.execPath, args, { env: { DSH_HOME }, stdio: 'ignore' }))
  const [floor, taken] = [await time(['-e', FLOOR]), await time(USAGE)]
  const detail = `${ms(taken)} against ${ms(floor)}`
  report('usage, 1,000 sessions / decompressing and parsing their lines', taken / floor, { atMost: 2, detail })
  const [few, many] = [DSH_HOME, makeHome(4 * SESSIONS)].map(peakMegabytes)
  report('peak memory of usage, 4,000 / 1,000 sessions', many / few, {
    atMost: 1.25,
    detail: `${Math.round(many)} MB against ${Math.round(few)} MB`,
  })
}

await inPage()
await inTerminal()
