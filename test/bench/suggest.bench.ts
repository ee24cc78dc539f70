// From the end of a turn to the suggestion's upstream request, through the real dsh and browser.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { until } from '../../dev/until.ts'
import { parseLog } from '../../src/core/log/index.ts'
import { ask, callsTo, composerOf, contextOf, isSuggestion } from '../features/suggest/support.ts'
import { openSession, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { storeSession } from '../rig/stored-sessions.ts'
import { bestOf, median, ms, percentile, report } from './measure.ts'

const [SESSIONS, DELTAS, TURNS, RESTARTS] = [20, 100_000, 15, 7]
const browser = await startBrowser()

async function storeSessions(dsh, neighbourId, count, deltas) {
  for (let seed = 1; seed <= count; seed++) {
    const id = `session-stored-${seed}`
    const text = await storeSession(dsh, neighbourId, id, (base) => makeLog({ ...base, deltas, seed }))
    // A session is drawn on only if the endpoint is on record as its host.
    const calls = parseLog(text).turns.map(({ turn }) => ({
      turn,
      provider: 'deepseek-official',
      host: dsh.endpoint.url,
    }))
    writeFileSync(join(dsh.home, 'promptlab/hosts', `${id}.json`), JSON.stringify({ format: 1, calls }))
  }
}

/** Milliseconds from each turn's end to its suggestion request, in a newly opened page. */
async function delays(dsh, sessionId, turns) {
  const page = await browser.newPage(dsh)
  await openSession(page, dsh, sessionId)
  const composer = composerOf(page)
  const times = []
  for (let turn = 0; turn < turns; turn++) {
    let askedAt
    const answer = () => ((askedAt = Date.now()), { text: `{"candidate":"Turn ${turn}"}` })
    const reply = { when: (request) => !isSuggestion(request), text: 'One two three four five six.', paceMs: 40 }
    dsh.endpoint.script(Object.assign(answer, { when: isSuggestion }), reply)
    await composer.send('Go on.')
    await composer.ghostIs(`Turn ${turn}`)
    times.push(askedAt - (await dsh.events(sessionId)).findLast(({ type }) => type === 'turn/end').time)
  }
  await page.context().close()
  return times
}

async function measure(hasHistory) {
  const dsh = await startDsh()
  const digestFile = join(dsh.home, 'promptlab/suggest-digests/digests.json')
  const dropDigests = () => rmSync(digestFile, { force: true })
  const sessionId = await dsh.createSession()
  await dsh.turn(sessionId, 'Begin.')
  await dsh.restart({ whileDown: () => (dropDigests(), hasHistory && storeSessions(dsh, sessionId, SESSIONS, DELTAS)) })

  const pings = []
  await until(async () => {
    const started = performance.now()
    await dsh.status().catch(() => {})
    pings.push(performance.now() - started)
    return existsSync(digestFile)
  })
  const digests = JSON.parse(readFileSync(digestFile, 'utf8')).digests.filter(({ prompts }) => prompts.length > 0)
  const steady = median(await delays(dsh, sessionId, TURNS))
  const samples = contextOf(callsTo(dsh).at(-1)).userPreferenceMemory.manualPrompts.length
  if (hasHistory && (digests.length <= SESSIONS || samples === 0)) throw new Error('The history was not used.')

  async function firstAfterRestart(whileDown) {
    const times = []
    for (let run = 0; run < RESTARTS; run++) {
      await dsh.restart({ whileDown })
      times.push(...(await delays(dsh, sessionId, 1)))
    }
    return median(times)
  }
  const times = { steady, restart: await firstAfterRestart(), install: await firstAfterRestart(dropDigests) }
  await dsh.stop()
  return { ...times, pings: pings.slice(1) }
}

/** The delay of an automatic suggestion, and the whole of an explicit one, beside this many small sessions. */
async function amongSessions(count) {
  const dsh = await startDsh()
  const sessionId = await dsh.createSession()
  await dsh.turn(sessionId, 'Begin.')
  await dsh.restart({ whileDown: () => storeSessions(dsh, sessionId, count, 300) })
  const automatic = median(await delays(dsh, sessionId, TURNS))
  dsh.endpoint.script({ when: isSuggestion, text: '{"candidate":"Carry on."}', times: Infinity })
  const explicit = await bestOf(15, () => ask(dsh, sessionId))
  await dsh.stop()
  return { automatic, explicit }
}

const few = await amongSessions(10)
for (const count of [100, 1000]) {
  for (const [kind, time] of Object.entries(await amongSessions(count))) {
    const detail = `${ms(time)} against ${ms(few[kind])}`
    report(`${count} sessions / 10: an ${kind} suggestion`, time / few[kind], { detail })
  }
}

const [bare, loaded] = [await measure(false), await measure(true)]
await browser.close()

const CASES = { steady: 'any turn', restart: 'first after a restart', install: 'first after a restart, no digests yet' }
for (const [key, name] of Object.entries(CASES)) {
  const detail = `${loaded[key]} ms against ${bare[key]} ms`
  report(`${SESSIONS} large sessions / none: ${name}`, loaded[key] / bare[key], { atMost: 1.5, detail })
}
report('dsh answers while the digests are built: median', median(loaded.pings), { unit: 'ms' })
report('dsh answers while the digests are built: slowest', percentile(loaded.pings, 1), { unit: 'ms', atMost: 250 })
