// `promptlab rerun` against a bare fetch loop, and the dialog on a long request against a short one.
import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { installedBundle } from '../../dev/bundle.ts'
import { ROOT, scratch } from '../../dev/paths.ts'
import { openSession, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { plantSession } from '../rig/stored-sessions.ts'
import { median, ms, report } from './measure.ts'
import { SEED } from './sizes.ts'

const CALLS = 100
const ROUNDS = 7
const CLI = join(ROOT, 'lib/cli.js')
const REPORT_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))'
/** It sends the same body, four at a time as we do, and reads each answer without parsing it. */
const FETCH_LOOP = `
  const body = (await import('node:fs')).readFileSync('body.json')
  const call = async () => (await fetch(process.argv[1], { method: 'POST', body })).text()
  let left = ${CALLS}
  await Promise.all([1, 2, 3, 4].map(async () => { while (left-- > 0) await call() }))`

/** The fake endpoint checks and meters every request, which would hide the client's own cost. */
async function startInstantEndpoint() {
  const chunks = [{ delta: { content: 'Done.' } }, { delta: {}, finish_reason: 'stop' }]
  const events = [...chunks.map((choice) => JSON.stringify({ choices: [choice] })), '[DONE]']
  const stream = events.map((data) => `data: ${data}\n\n`).join('')
  const server = createServer((request, response) => request.resume().on('end', () => response.end(stream)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return { server, url: `http://127.0.0.1:${server.address().port}` }
}

async function inTerminal() {
  const cwd = scratch()
  const { server, url } = await startInstantEndpoint()
  async function run(...args) {
    const started = performance.now()
    const options = { cwd, env: {}, maxBuffer: 2 ** 28 }
    const { stdout, stderr } = await promisify(execFile)(
      process.execPath,
      ['--import', REPORT_MEMORY, ...args],
      options,
    )
    return { stdout, time: performance.now() - started, megabytes: Number(stderr.trim().split('\n').at(-1)) / 1024 }
  }
  for (const messages of [20, 2000]) {
    writeFileSync(join(cwd, 'log'), makeLog({ messages, seed: SEED }))
    const { stdout: body } = await run(CLI, 'request', 'log', '--as', 'chat', '--no-mask')
    writeFileSync(join(cwd, 'body.json'), JSON.stringify(JSON.parse(body)))
    const [ours, bare] = [[], []]
    for (let round = 0; round < ROUNDS; round++) {
      ours.push(await run(CLI, 'rerun', 'log', '--as', 'chat', '-n', `${CALLS}`, '--base-url', url, '--json'))
      bare.push(await run('--input-type=module', '-e', FETCH_LOOP, url))
    }
    if (JSON.parse(ours[0].stdout).variants[0].answered !== CALLS) throw new Error('Not every call was answered.')
    for (const [key, show] of Object.entries({ time: ms, megabytes: (value) => `${Math.round(value)} MB` })) {
      const [own, floor] = [ours, bare].map((runs) => median(runs.map((each) => each[key])))
      const detail = `${show(own)} against ${show(floor)}`
      report(`${CALLS} calls of ${messages} messages / a fetch loop: ${key}`, own / floor, { atMost: 2, detail })
    }
  }
  server.close()
}

/** From a click or a typed letter until the frame after `selector` shows other text than before. */
const timeAction = (target, selector, letter?) =>
  target.evaluate(
    async (element, [selector, letter]) => {
      const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
      const read = () => document.querySelector(selector)?.textContent
      const before = read()
      await frame()
      const started = performance.now()
      if (letter) document.execCommand('insertText', false, letter)
      else element.click()
      do await frame()
      while (!read() || read() === before)
      return performance.now() - started
    },
    [selector, letter],
  )

async function useDialog(page) {
  const times = { opening: [], 'a letter, to its diff': [] }
  let elements = 0
  for (let round = 0; round < ROUNDS; round++) {
    times.opening.push(
      await timeAction(page.getByRole('button', { name: 'Rerun this answer' }).last(), '.pl-rerun-part'),
    )
    await page.locator('.pl-rerun-part .pl-rerun-fold').last().click()
    const field = page.locator('.pl-rerun textarea').first()
    await field.press('x')
    await page.locator('.pl-rerun-diff').waitFor()
    times['a letter, to its diff'].push(await timeAction(field, '.pl-rerun-diff', 'y'))
    elements = Math.max(elements, await page.locator('.pl-rerun *').count())
    await page.getByRole('button', { name: 'Discard' }).click()
    await page.keyboard.press('Escape')
  }
  return { times, elements }
}

async function inPage() {
  const [dsh, browser] = await Promise.all([startDsh({ config: { features: { suggest: false } } }), startBrowser()])
  const neighbour = await dsh.createSession()
  await dsh.turn(neighbour, 'Hello')
  const results = []
  for (const messages of [20, 2000]) {
    const makeText = (base) => makeLog({ ...base, messages, seed: SEED })
    const sessionId = await plantSession(dsh, neighbour, `session-of-${messages}`, makeText)
    const page = await browser.newPage(dsh, { width: 1440, height: 900 })
    await openSession(page, dsh, sessionId)
    results.push(await useDialog(page))
    await page.context().close()
  }
  for (const name of Object.keys(results[0].times)) {
    const [short, long] = results.map(({ times }) => median(times[name]))
    report(`2,000 / 20 messages: ${name}`, long / short, { atMost: 2, detail: `${ms(long)} against ${ms(short)}` })
  }
  report("the dialog's elements, with 2,000 messages", results[1].elements, { unit: '', atMost: 600 })
  await Promise.all([browser.close(), dsh.stop()])
}

installedBundle()
await inTerminal()
await inPage()
