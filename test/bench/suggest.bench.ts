// From the end of a turn to the suggestion's upstream request, through the real dsh and browser.
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { zstdCompressSync } from 'node:zlib'
import { callsTo, composerOf, contextOf, isSuggestion } from '../e2e/suggest-support.ts'
import { openSession, startBrowser } from '../rig/browser.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { until } from '../rig/until.ts'
import { median, percentile, report } from './measure.ts'

const [SESSIONS, DELTAS, TURNS, RESTARTS] = [20, 100_000, 15, 7]
const browser = await startBrowser()

function plantSessions(dsh, besideId) {
  const project = dirname(globSync(join(dsh.home, 'sessions/*', besideId))[0])
  for (let seed = 1; seed <= SESSIONS; seed++) {
    const id = `session-large-${seed}`
    const log = makeLog({ deltas: DELTAS, format: 0, seed, id, cwd: dsh.workspacePath })
    const headerEnd = log.indexOf('\n') + 1
    const frames = [log.slice(0, headerEnd), log.slice(headerEnd)].map((part) => zstdCompressSync(part))
    mkdirSync(join(project, id))
    writeFileSync(join(project, id, 'session.jsonl.zstd'), Buffer.concat(frames))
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
  await dsh.restart({ whileDown: () => (dropDigests(), hasHistory && plantSessions(dsh, sessionId)) })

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

const [bare, loaded] = [await measure(false), await measure(true)]
await browser.close()

const CASES = { steady: 'any turn', restart: 'first after a restart', install: 'first after a restart, no digests yet' }
for (const [key, name] of Object.entries(CASES)) {
  const detail = `${loaded[key]} ms against ${bare[key]} ms`
  report(`${SESSIONS} large sessions / none: ${name}`, loaded[key] / bare[key], { atMost: 1.5, detail })
}
report('dsh answers while the digests are built: median', median(loaded.pings), { unit: 'ms' })
report('dsh answers while the digests are built: slowest', percentile(loaded.pings, 1), { unit: 'ms', atMost: 250 })
