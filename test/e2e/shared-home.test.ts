// A second dsh on the same home, and files that outlive their session or their writer.
import { existsSync, globSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { PLAYGROUND, postRun } from '../../dev/post-run.ts'
import { until } from '../../dev/until.ts'
import { DEFAULT_LOGPROB_SETTINGS, DEFAULT_SETTINGS } from '../../src/core/request/playground/settings.ts'
import { startDsh } from '../rig/dsh.ts'
import { storedLog } from '../rig/stored-sessions.ts'
import { answeredSession, completeRun, feedLines, getJson } from './faults-support.ts'

const SETTINGS = { settings: DEFAULT_SETTINGS, logprob: DEFAULT_LOGPROB_SETTINGS }
let dsh

const save = (on, sessionId, text, { writer = 'first-page', revision = 0 } = {}) =>
  on.route('save-draft', { sessionId, revision, writer, draft: { text, spans: [], ...SETTINGS } })
const draftOf = (sessionId) => getJson(dsh, `draft?sessionId=${sessionId}`)
const feedOf = (sessionId, after = 0) => `runs?after=${after}&sessionId=${sessionId}`
const files = (pattern) => globSync(pattern, { cwd: join(dsh.home, 'promptlab') })

/** With a draft, a text set aside, and the run spec of a failed run. */
async function sessionWithFiles() {
  const sessionId = await dsh.createSession(PLAYGROUND)
  dsh.endpoint.script({ status: 400 })
  await completeRun(dsh, sessionId, 1, 'Begin.', { suffix: 'End.' })
  const folder = dirname(await storedLog(dsh, sessionId))
  await save(dsh, sessionId, 'Private')
  await dsh.route('shelve', { sessionId, document: { text: 'Aside', spans: [] } })
  await until(() => files(`belongings/${sessionId}.json`).length === 1)
  return { sessionId, folder }
}

test.before(async () => void (dsh = await startDsh()))
test.after(() => dsh.stop())

test('two processes keep both texts that they save at once, and each sees the runs and drafts of the other', async () => {
  const sessionId = await answeredSession(dsh, PLAYGROUND)
  await storedLog(dsh, sessionId)
  const other = await startDsh({ home: dsh.home, workspacePath: dsh.workspacePath })
  try {
    for (let round = 10; round < 30; round++) {
      const { revision } = await draftOf(sessionId)
      const texts = [`First ${round}`, `Second ${round}`]
      await Promise.all(
        [dsh, other].map((on, at) => save(on, sessionId, texts[at], { writer: `page-${at}-${round}`, revision })),
      )
      const [{ shelf }] = await feedLines(dsh, feedOf(sessionId), Boolean)
      assert.equal([(await draftOf(sessionId)).draft.text, shelf[0].preview].sort(), texts)
    }

    const seen = []
    const hasSecondRun = ({ runs }) => runs?.some(({ run }) => run === 2)
    const feed = feedLines(other, feedOf(sessionId, 1), (line) => (seen.push(line), hasSecondRun(line)))
    // After a failed assertion, this ends with the other process.
    feed.catch(() => {})
    const gate = Promise.withResolvers()
    dsh.endpoint.script({ text: [' two', ' three'], hold: { after: 1, until: gate.promise } })
    await postRun(dsh, sessionId, 'Again')
    await until(() => dsh.endpoint.requests.at(-1).text === ' two')
    // An export makes dsh write the open turn to disk, where the other process finds it.
    await (await dsh.request(`/api/session.export?sessionId=${sessionId}`)).arrayBuffer()
    assert.not.match(await (await other.route(`${feedOf(sessionId, 1)}&hold=0`)).text(), 'interrupted')
    const { revision } = await (await save(dsh, sessionId, 'Meanwhile')).json()
    await until(() => seen.some((line) => line.revision === revision), 'the other process to hear of the draft')
    gate.resolve()
    await until(() => seen.some(hasSecondRun), 'the other process to see the run')
    const [{ samples }] = (await feed).find(hasSecondRun).runs
    assert.equal([samples[0].end, samples[0].preview], ['stop', ' two three'])
    assert.is((await getJson(other, `run-tokens?sessionId=${sessionId}&runs=2`))[0][0].text, ' two three')
  } finally {
    await other.stop()
  }
})

test('the files of a deleted session go, but none while its log is only damaged or away, or a fork needs them', async () => {
  const [deleted, damaged, parent] = [await sessionWithFiles(), await sessionWithFiles(), await sessionWithFiles()]
  const { sessionId: forkId } = await dsh.rpc('session.fork', { sessionId: parent.sessionId })
  await storedLog(dsh, forkId)
  await save(dsh, 'never-stored', 'Typed on the first screen')
  const chat = await answeredSession(dsh)
  const chatFolder = dirname(await storedLog(dsh, chat))
  const hasDigest = () =>
    files('suggest-digests/*.json').some((file) =>
      readFileSync(join(dsh.home, 'promptlab', file), 'utf8').includes(chat),
    )
  await until(hasDigest)
  const leftovers = ['drafts/a.json.tmp-1234567890abcdef', 'shelves/b.json.Ab-dEf_h.tmp'].map((name) =>
    join(dsh.home, 'promptlab', name),
  )
  const logs = join(dsh.home, 'sessions')
  const damagedLog = await storedLog(dsh, damaged.sessionId)

  await dsh.restart({
    whileDown() {
      for (const path of leftovers) writeFileSync(path, 'Private')
      rmSync(chatFolder, { recursive: true })
    },
  })
  await until(() => !leftovers.some(existsSync) && !hasDigest(), 'what a killed save left, and the digest, to go')
  renameSync(logs, `${logs}-away`)
  assert.is((await draftOf(deleted.sessionId)).draft.text, 'Private')
  mkdirSync(logs)
  assert.is((await draftOf(deleted.sessionId)).draft.text, 'Private')
  renameSync(`${logs}-away`, logs)
  assert.is(files('tickets/*.json').length, 3)

  await dsh.restart({ whileDown: () => [deleted, parent].forEach(({ folder }) => rmSync(folder, { recursive: true })) })
  await until(
    () => [deleted, parent].every(({ sessionId }) => files(`*/${sessionId}*`).length === 0),
    'their files to go',
  )
  assert.is((await draftOf(deleted.sessionId)).draft, undefined)
  assert.is(files('tickets/*.json').length, 2)
  assert.is((await getJson(dsh, `run-input?sessionId=${forkId}&run=1`)).suffix, 'End.')
  writeFileSync(damagedLog, '')
  assert.is((await draftOf(damaged.sessionId)).draft.text, 'Private')
  assert.is((await draftOf('never-stored')).draft.text, 'Typed on the first screen')
})

test.run()
