// What a user pays for merely having the bundle. Stock dsh and dsh with the bundle take turns, so drift hits both alike.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { openSession, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { ROOT, scratch } from '../rig/paths.ts'
import { median, report } from './measure.ts'

const ROUNDS = 31
const stock = await startDsh({ home: scratch() })
const ours = await startDsh()
const browser = await startBrowser()

async function compare(label, measure, target) {
  const times = new Map([stock, ours].map((dsh) => [dsh, []]))
  for (let round = 0; round < ROUNDS; round++) {
    for (const dsh of round % 2 ? [stock, ours] : [ours, stock]) times.get(dsh).push(await measure(dsh))
  }
  const [before, after] = [...times.values()].map(median)
  report(`${label} / stock dsh`, after / before, {
    ...target,
    detail: `${after.toFixed(0)} ms / ${before.toFixed(0)} ms`,
  })
}

async function boot(dsh) {
  let started
  await dsh.restart({ whileDown: () => sleep(300).then(() => (started = performance.now())) })
  return performance.now() - started
}

async function pageLoad(dsh) {
  await dsh.workspace()
  const page = await browser.newPage(dsh)
  const loaded = await page.waitForFunction(
    () => document.querySelector('[data-composer-card] textarea[data-phase=plain]') && performance.now(),
  )
  return loaded.jsonValue().finally(() => page.context().close())
}

/** From the prompt until Chat shows the last of 2,000 deltas. */
async function chatTurn(dsh) {
  const sessionId = await dsh.createSession()
  await dsh.turn(sessionId, 'Hello')
  const page = await browser.newPage(dsh)
  await openSession(page, dsh, sessionId)
  await sleep(700)
  dsh.endpoint.script({ when: ({ body }) => Boolean(body.tools), text: [...Array(2000).fill(' word'), ' FINIS'] })
  const started = performance.now()
  await dsh.prompt(sessionId, 'Write at length.')
  await page.waitForFunction(() =>
    document.querySelector('[data-slot="conversation.view"]').textContent.includes('FINIS'),
  )
  const elapsed = performance.now() - started
  await page.context().close()
  return elapsed
}

await compare('Boot', boot, { atMost: 1.05 })
await compare('Page load to a usable composer', pageLoad, { atMost: 1.05 })
await compare('A chat turn with our views closed', chatTurn, { atMost: 1.05 })
const kilobytes = (file) => statSync(join(ROOT, 'lib', file)).size / 1000
report('The client file', kilobytes('client.js'), { unit: 'kB', atMost: 450 })
report('CodeMirror, fetched when an editor first opens', kilobytes('codemirror.js'), { unit: 'kB' })
await Promise.all([browser.close(), stock.stop(), ours.stop()])
