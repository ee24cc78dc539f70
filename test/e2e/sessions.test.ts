// The reader on what the real dsh writes and serves.
import { deepStrictEqual } from 'node:assert'
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { ROOT } from '../../dev/paths.ts'
import { until } from '../../dev/until.ts'
import { unpackZstd } from '../../src/cli/native-zstd.ts'
import { isPrompt, readLog, surfaceBefore, textOf } from '../../src/core/log/index.ts'
import { applyPatch } from '../../src/core/timeline/patch.ts'
import { record } from '../../src/core/timeline/recorder.ts'
import { createTape } from '../../src/core/timeline/tape.ts'
import { summarize } from '../core/log/summary.ts'
import { startDsh } from '../rig/dsh.ts'
import { storedLog } from '../rig/stored-sessions.ts'

const LONG = Array.from({ length: 400 }, (_, count) => ` 第${count}`)
let dsh, id, fork

async function served(sessionId) {
  const leave = new AbortController()
  const response = await dsh.request(`/api/promptlab/tape?sessionId=${sessionId}`, { signal: leave.signal })
  let text = ''
  for await (const piece of response.body.pipeThrough(new TextDecoderStream()))
    if ((text += piece).endsWith('}\n')) break
  leave.abort()
  const tape = createTape()
  applyPatch(tape, JSON.parse(text.trim().split('\n')[0]).patch)
  return tape
}

async function downloaded(sessionId) {
  return readLog(await (await dsh.request(`/api/session.export?sessionId=${sessionId}`)).blob(), unpackZstd)
}

test.before(async () => {
  dsh = await startDsh({ config: { features: { suggest: false } } })
  id = await dsh.createSession('standard')
  const echo = (word) => ({ name: 'bash', arguments: { command: `echo ${word}`, description: word } })
  dsh.endpoint.script(
    { status: 500 },
    { reasoning: 'Two calls', toolCalls: [echo('one'), echo('two')] },
    { text: LONG },
  )
  await dsh.turn(id, 'First', 'request-1')
  fork = (await dsh.rpc('session.fork', { sessionId: id })).sessionId
  dsh.endpoint.script({ text: 'Forked' })
  await dsh.turn(fork, 'Aside')
  dsh.endpoint.script({ text: ['Half', ' way', '.'], hold: { after: 2 } })
  await dsh.prompt(id, 'Second')
  await dsh.streamed(id, 'Half way')
  await dsh.rpc('session.cancel', { sessionId: id })
  await dsh.turnEnd(id, 2)
})

test.after(() => dsh?.stop())

test('the download holds every attempt, as the endpoint served it', async () => {
  const log = await downloaded(id)
  assert.equal(
    log.attempts.map(({ turn, step, attempt, outcome, blocks }) => [
      turn,
      step,
      attempt,
      outcome,
      blocks.map((block) => block.name ?? block.text),
    ]),
    [
      [1, 1, 1, 'failed', []],
      [1, 1, 2, 'completed', ['Two calls', 'bash', 'bash']],
      [1, 2, 1, 'completed', [LONG.join('')]],
      [2, 1, 1, 'cancelled', ['Half way']],
    ],
  )
  const { message } = log.turns[0].messages.find((entry) => isPrompt(entry.message))
  assert.equal([textOf(message.content), message.source.rpcId, log.presetId], ['First', 'request-1', 'standard'])
  const sent = dsh.endpoint.requests.filter(({ kind }) => kind === 'chat')[2]
  assert.equal(
    surfaceBefore(log.attempts[2])
      .map(({ message }) => textOf(message.content))
      .filter(Boolean),
    [sent.system, ...sent.said.map(({ text }) => text)],
  )
})

test('a fork marks what it inherited', async () => {
  assert.equal(
    (await downloaded(fork)).turns.map(({ inherited }) => inherited),
    [true, false],
  )
  assert.equal((await served(fork)).cues.filter(({ name }) => name === 'fork').length, 1)
})

test('live, stored, on disk and downloaded, it is one session, and reading does not resume it', async () => {
  const live = await served(id)
  const zipped = await downloaded(id)
  await dsh.restart()
  const path = await storedLog(dsh, id)
  const bytes = readFileSync(path)
  const onDisk = await readLog(bytes, unpackZstd)
  assert.equal(summarize(onDisk), summarize(zipped))
  for (const tape of [await served(id), record(onDisk)])
    deepStrictEqual([tape.cues, tape.takes], [live.cues, live.takes])
  await dsh.restart()
  assert.ok(readFileSync(path).equals(bytes))
})

test('the list has titles and no blank session, and an unknown session is a 404', async () => {
  await dsh.createSession()
  await dsh.rpc('session.rename', { sessionId: fork, title: 'The fork' })
  await dsh.rpc('workspace.archiveSession', { sessionId: fork })
  const sessions = await (await dsh.route('sessions')).json()
  assert.equal(
    sessions.map(({ id, title, archived, cwd }) => [id, title, archived, cwd]),
    [
      [id, 'First', false, dsh.workspacePath],
      [fork, 'The fork', true, dsh.workspacePath],
    ],
  )
  for (const path of ['tape?sessionId=none', 'take?sessionId=none&take=0', `take?sessionId=${id}&take=9`])
    assert.is((await dsh.route(path)).status, 404)
})

test('the CLI lists a session under a name that it got far into its log', async () => {
  const incompressible = (_, index) => createHash('shake256', { outputLength: 500 }).update(`${index}`).digest('hex')
  dsh.endpoint.script({ text: Array.from({ length: 200 }, incompressible) })
  await dsh.turn(id, 'Third')
  await dsh.rpc('session.rename', { sessionId: id, title: 'Renamed late' })
  const list = () =>
    JSON.parse(
      execFileSync(process.execPath, [join(ROOT, 'lib/cli.js'), 'list', '--json'], { env: { DSH_HOME: dsh.home } }),
    )
  await until(() => list().some(({ title }) => title === 'Renamed late'))
  assert.is(list().find((session) => session.id === id).title, 'Renamed late')
})

test.run()
