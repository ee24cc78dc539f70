// Chat Mode and Gemini Mode in the real dsh, beside Standard mode with the same conversation.
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { until } from '../../dev/until.ts'
import { startDsh } from '../rig/dsh.ts'
import { median, report } from './measure.ts'
import { createGrowth } from './sizes.ts'

const MODES = { 'Chat Mode': 'chatmode', 'Gemini Mode': 'completion-gemini' }
const dsh = await startDsh({ config: { features: { suggest: false } } })
const growth = createGrowth()

async function firstRequestBytes(mode) {
  dsh.endpoint.reset()
  await dsh.turn(await dsh.createSession(mode), 'Hello')
  return Buffer.byteLength(JSON.stringify(dsh.endpoint.requests.find(({ kind }) => kind === 'chat').body))
}

/** The time from a prompt until the endpoint has the request. It returns once the turn has ended. */
async function timeToRequest(sessionId, text) {
  const { promise, resolve } = Promise.withResolvers()
  dsh.endpoint.reset()
  dsh.endpoint.script(() => (resolve(performance.now()), { text: 'Yes, quite.' }))
  const started = performance.now()
  await dsh.prompt(sessionId, text)
  const elapsed = (await promise) - started
  await until(async () => !(await dsh.rpc('session.list')).items.some(({ running }) => running))
  return elapsed
}

async function afterPrompts(mode, prompts) {
  const sessionId = await dsh.createSession(mode)
  for (const prompt of prompts) await timeToRequest(sessionId, prompt)
  const times = []
  for (let turn = 0; turn < 7; turn++) times.push(await timeToRequest(sessionId, 'And now?'))
  return median(times)
}

async function compareModes(label, prompts, modes = Object.keys(MODES)) {
  const standard = await afterPrompts('standard', prompts)
  for (const name of modes)
    growth.add(`${name} / Standard, ${label}`, await afterPrompts(MODES[name], prompts), standard)
}

const [chat, standard] = [await firstRequestBytes('chatmode'), await firstRequestBytes('standard')]
const detail = `${standard} B against ${chat} B`
report("First request, Standard mode's size over Chat Mode's", standard / chat, { atLeast: 50, detail })

for (const rounds of [3, 30, 300]) await compareModes('3 to 300 tiny turns', Array(rounds).fill('Go on.'))
const TEXTS = { prose: 'The keeper saw a light.\n', 'one line': 'lighthouse', Chinese: '院子里的梨树开满了花。\n' }
for (const [shape, unit] of Object.entries(TEXTS)) {
  for (const length of [5000, 50_000, 500_000])
    await compareModes(`5k to 500k characters, ${shape}`, [unit.repeat(length / unit.length)])
}
let installed = 0
for (const count of [5, 50, 500]) {
  for (; installed < count; installed++) {
    const name = `skill-${installed}`
    mkdirSync(join(dsh.home, 'skills', name), { recursive: true })
    writeFileSync(
      join(dsh.home, 'skills', name, 'SKILL.md'),
      `---\nname: ${name}\ndescription: Does a job.\n---\nDo it.\n`,
    )
  }
  // dsh's watcher has to see them.
  await sleep(1500)
  await compareModes('5 to 500 skills', ['Hello'], ['Chat Mode'])
}
growth.print()
await dsh.stop()
