// What a user pays for merely having the bundle. The instances take turns, so drift hits all alike, and a second stock
// dsh shows how large a difference chance makes.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { ROOT, scratch } from '../../dev/paths.ts'
import { isSuggestion } from '../features/suggest/support.ts'
import { openSession, startBrowser } from '../rig/browser.ts'
import { COMPOSER } from '../rig/composer.ts'
import { startDsh } from '../rig/dsh.ts'
import { median, report } from './measure.ts'

/** `BENCH_ROUNDS` gives a quicker and rougher figure. */
const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 39)
/** What follows a turn, such as its digest, must not fall into the next one that is timed. */
const AFTER_TURN_MS = 900
const instances = [await startDsh({ home: scratch() }), await startDsh({ home: scratch() }), await startDsh()]
const browser = await startBrowser()

async function compare(label, measure) {
  const times = instances.map(() => [])
  for (let round = 0; round < ROUNDS; round++) {
    for (const at of instances.keys()) {
      const turn = (at + round) % instances.length
      times[turn].push(await measure(instances[turn]))
    }
  }
  const [stock, control, ours] = times
  const overStock = (others) => median(others.map((time, round) => time / stock[round]))
  const raw = `${median(ours).toFixed(0)} ms / ${median(stock).toFixed(0)} ms`
  report(`${label} / stock dsh`, overStock(ours), {
    atMost: 1.05,
    detail: `${raw}; stock / stock ${overStock(control).toFixed(3)}`,
  })
}

async function boot(dsh) {
  await dsh.restart()
  // What dsh does after it has printed its URL would slow the next boot.
  await sleep(200)
  return dsh.bootMs()
}

async function pageLoad(dsh) {
  const page = await browser.newPage(dsh)
  const loaded = await page.waitForFunction(
    (selector) => document.querySelector(selector) && performance.now(),
    COMPOSER,
  )
  return loaded.jsonValue().finally(() => page.context().close())
}

const pages = new Map()

/** From the prompt until Chat shows the last of 2,000 deltas. The suggestion is asked for, and takes a model's time. */
async function chatTurn(dsh) {
  const sessionId = await dsh.createSession()
  await dsh.turn(sessionId, 'Hello')
  if (!pages.has(dsh)) pages.set(dsh, await browser.newPage(dsh))
  const page = pages.get(dsh)
  await openSession(page, dsh, sessionId)
  await sleep(AFTER_TURN_MS)
  dsh.endpoint.reset()
  dsh.endpoint.script(
    { when: isSuggestion, text: '{"candidate":"Go on."}', delayMs: 300 },
    { when: ({ toolNames }) => toolNames.length > 0, text: [...Array(2000).fill(' word'), ' FINIS'] },
  )
  const started = performance.now()
  await dsh.prompt(sessionId, 'Write at length.')
  await page.waitForFunction(() =>
    document.querySelector('[data-slot="conversation.view"]').textContent.includes('FINIS'),
  )
  const elapsed = performance.now() - started
  await sleep(AFTER_TURN_MS)
  return elapsed
}

await compare('Boot', boot)
await compare('Page load to a usable composer', pageLoad)
await compare('A chat turn with our views closed', chatTurn)
const kilobytes = (file) => statSync(join(ROOT, 'lib', file)).size / 1000
report('The client file', kilobytes('client.js'), { unit: 'kB', atMost: 200 })
for (const name of ['playground', 'preview', 'rerun', 'theater'])
  report(`The ${name} views, fetched on first use`, kilobytes(`views-${name}.js`), { unit: 'kB' })
await Promise.all([browser.close(), ...instances.map((dsh) => dsh.stop())])
