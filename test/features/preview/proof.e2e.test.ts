import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { test } from 'uvu'
import { ROOT, scratch } from '../../../dev/paths.ts'
import { until } from '../../../dev/until.ts'
import { REDACTED_SECRET } from '../../../src/core/redact/index.ts'
import { DEFAULT_SETTINGS } from '../../../src/core/request/playground/settings.ts'
import { API_KEY, startDsh } from '../../rig/dsh.ts'
import { storedLog } from '../../rig/stored-sessions.ts'
import { rerunBodies } from '../rerun/support.ts'
import {
  attemptsOf,
  cancelledTurn,
  chatBodies,
  eventfulSession,
  get,
  PLANTED_KEY,
  QUIET_TOOL,
  rebuiltRequestsOf,
} from './support.ts'

const features = { suggest: false }
const run = promisify(execFile)

let dsh, sessionId, sent, wire, forkId, forkSent
test.before(async () => {
  dsh = await startDsh({ config: { features }, patch: QUIET_TOOL })
  ;({ sessionId, sent, wire } = await eventfulSession(dsh))
})
test.after(() => dsh.stop())
test.before.each(() => dsh.endpoint.reset())

const bodiesOf = async (id) => (await rebuiltRequestsOf(dsh, id)).map(({ body }) => body)
const codesOf = ({ notes }) => notes.map(({ code }) => code)
const exported = async (query) =>
  (await dsh.route(`frame-export?${new URLSearchParams({ sessionId, ...query })}`)).text()
const completions = () => dsh.endpoint.requests.filter(({ kind }) => kind === 'completion').map(({ body }) => body)

const cli = (...args) => promptlab('request', ...args)

async function promptlab(...args) {
  const options = { env: { DSH_HOME: dsh.home }, maxBuffer: 2 ** 26 }
  return (await run(process.execPath, [join(ROOT, 'lib', 'cli.js'), ...args], options)).stdout
}

test('every attempt of an eventful session is rebuilt as the endpoint received it', async () => {
  const attempts = await attemptsOf(dsh, sessionId)
  assert.deepEqual(
    attempts.map(
      ({ turn, step, attempt, outcome, broke }) => `${turn}.${step}.${attempt} ${outcome}${broke ? ' broke' : ''}`,
    ),
    [
      '1.1.1 completed',
      '1.2.1 completed',
      '2.1.1 failed',
      '2.1.2 completed',
      '3.1.1 cancelled',
      '4.1.1 cancelled',
      '5.1.1 completed broke',
      '6.1.1 failed',
      '6.1.2 completed broke',
    ],
  )
  const rebuilt = await rebuiltRequestsOf(dsh, sessionId)
  assert.deepEqual(
    rebuilt.map(({ body }) => body),
    sent,
  )
  assert.deepEqual(
    rebuilt.map(codesOf),
    attempts.map(({ turn }) => (turn === 4 ? ['unanswered', 'extensions'] : ['extensions'])),
  )

  const [reply, results] = sent[1].messages.slice(-2).map(({ content }) => content)
  assert.deepEqual(
    reply.map(({ type }) => type),
    ['thinking', 'text', 'tool_use', 'tool_use'],
  )
  assert.match(reply[0].signature, /^signature-/)
  assert.deepEqual(
    results.map(({ tool_use_id, content }) => [tool_use_id, content.length]),
    [
      ['call_notes', 1],
      ['call_quiet', 0],
    ],
  )
  assert.notEqual(sent[5].model, sent[6].model)
  assert.ok(sent[8].messages.length < sent[7].messages.length)
})

test('the rebuilt JSON has its keys in the order in which they were sent', async () => {
  assert.equal(JSON.stringify(await bodiesOf(sessionId)), JSON.stringify(sent))
})

test('with its extensions, a rebuilt request accounts for every field on the wire', async () => {
  const rebuilt = await rebuiltRequestsOf(dsh, sessionId)
  for (const [at, { body, extensions }] of rebuilt.entries()) {
    const [log, packages] = extensions
    assert.deepEqual([...Object.keys(body), log.name, packages.name].sort(), Object.keys(wire[at]).sort())
    assert.equal(JSON.stringify(log.value), JSON.stringify(wire[at].dsh_session_log))
    assert.equal(log.bytes, Buffer.byteLength(JSON.stringify(wire[at].dsh_session_log)))
    assert.deepEqual(packages, { name: 'dsh_plugin_packages', partOfPrompt: false, status: 'unknown' })
  }
  // The server accepted nothing of the two calls that failed and of the one that it never answered.
  assert.deepEqual(
    rebuilt.flatMap(({ extensions: [{ status }], turn, attempt }) =>
      status === 'logged' ? [] : `${turn} ${attempt} ${status}`,
    ),
    ['2 1 assumed', '4 1 assumed', '6 1 assumed'],
  )
  const [{ value }] = (await get(dsh, 'frame', { sessionId, turn: 1, mask: 1 })).extensions
  assert.deepEqual(
    value.events,
    wire[1].dsh_session_log.events.map(({ seq, time, type }) => ({ seq, time, type })),
  )
})

test('a fork has the requests of its parent, then its own', async () => {
  const atSeq = (await dsh.turnEnd(sessionId, 2)).events.at(-1).seq
  forkId = (await dsh.rpc('session.fork', { sessionId, atSeq })).sessionId
  await dsh.turn(forkId, 'A question of the fork.')
  forkSent = [...sent.slice(0, 4), ...chatBodies(dsh)]
  assert.deepEqual(await bodiesOf(forkId), forkSent)
  const [{ value }] = (await get(dsh, 'frame', { sessionId: forkId })).extensions
  assert.deepEqual(value, dsh.endpoint.requests.findLast(({ kind }) => kind === 'chat').body.dsh_session_log)
  assert.deepEqual(
    (await attemptsOf(dsh, forkId)).map(({ inherited }) => inherited),
    [true, true, true, true, false],
  )
})

test('it gives the latest request by default, and labels the next one', async () => {
  const latest = await get(dsh, 'frame', { sessionId })
  assert.deepEqual([latest.turn, latest.step, latest.attempt, latest.layout], [6, 1, 2, 'messages'])
  const next = await get(dsh, 'frame', { sessionId, next: 1 })
  assert.deepEqual(codesOf(next), ['next', 'extensions'])
  assert.deepEqual(next.body.messages, [
    ...sent.at(-1).messages,
    { role: 'assistant', content: [{ type: 'text', text: 'Still 8080.' }] },
  ])
  assert.deepEqual(codesOf(await get(dsh, 'frame', { sessionId, as: 'chat' })), ['otherLayout'])
})

test('a rerun of each attempt of the eventful session sends the body that the session sent', async () => {
  assert.deepEqual(await rerunBodies(dsh, sessionId), sent)
})

test('a tool that joins in mid-session, and one that leaves, are rebuilt as dsh announced them', async () => {
  const id = await dsh.createSession()
  const toolsAre = (rows, isOn) =>
    dsh.configure(
      { features: { ...features, chat: isOn } },
      (status) => (status.features.chat.state === 'on') === isOn,
      rows,
    )
  await toolsAre([], false)
  await dsh.turn(id, 'Before the tool.')
  await toolsAre(QUIET_TOOL, true)
  await dsh.turn(id, 'With it.')
  await dsh.turn(id, 'Still with it.')
  await toolsAre([], false)
  await dsh.turn(id, 'Without it.')
  const bodies = chatBodies(dsh)
  assert.deepEqual(
    bodies.map(({ tools }) => tools.find(({ name }) => name === 'quiet')?.defer_loading),
    [undefined, true, true, undefined],
  )
  assert.equal(bodies[1].messages.at(-1).content[0].type, 'tool_addition')
  assert.deepEqual(await bodiesOf(id), bodies)

  const command = await exported({ sessionId: id, what: 'curl', turn: 2, exact: 1 })
  const { headers } = dsh.endpoint.requests.filter(({ kind }) => kind === 'chat')[1]
  assert.ok(command.includes(`anthropic-beta: ${headers['anthropic-beta']}`))
  assert.deepEqual(await rerunBodies(dsh, id), bodies)
})

test('a request that is still waiting for its first chunk is the latest', async () => {
  const waiting = await dsh.createSession()
  dsh.endpoint.script({ when: ({ kind }) => kind === 'chat', delayMs: 60_000 })
  await dsh.prompt(waiting, 'Take your time.')
  await until(() => chatBodies(dsh).length > 0)
  assert.deepEqual((await get(dsh, 'frame', { sessionId: waiting })).body, chatBodies(dsh)[0])
  await dsh.rpc('session.cancel', { sessionId: waiting })
})

test('the route is read-only and guarded, and says what it cannot find', async () => {
  const url = `/api/promptlab/frame?sessionId=${sessionId}`
  const head = await dsh.request(url, { method: 'HEAD' })
  assert.deepEqual([head.status, await head.text()], [200, ''])
  assert.equal((await dsh.request(url, { method: 'POST' })).status, 404)
  assert.equal((await dsh.request(url, { headers: { origin: 'http://other.invalid' } })).status, 403)
  for (const [query, status, message] of [
    ['sessionId=nobody', 404, /no session "nobody"/],
    [`sessionId=${sessionId}&turn=1&step=9`, 404, /no request at turn 1, step 9\. Its last one is turn 6/],
    [`sessionId=${await dsh.createSession()}`, 404, /no request yet/],
    [`sessionId=${sessionId}&turn=x`, 400, /turn: must be a whole number/],
    [`sessionId=${sessionId}&step=1`, 400, /needs its turn/],
    [`sessionId=${sessionId}&as=completion`, 400, /completion body/],
  ]) {
    const response = await dsh.route(`frame?${query}`)
    assert.equal(response.status, status, query)
    assert.match((await response.json()).error.message, message)
  }
})

test('the curl command sends the same body again, and its text runs nothing', async () => {
  const command = await exported({ what: 'curl', turn: 2, exact: 1 })
  assert.ok(command.includes('x-api-key: $DEEPSEEK_API_KEY') && !command.includes(API_KEY))
  assert.ok(command.startsWith(`curl --no-buffer --globoff '${dsh.endpoint.url}/v1/messages'`))
  const cwd = scratch()
  await run('sh', ['-c', command], { cwd, env: { PATH: process.env.PATH, DEEPSEEK_API_KEY: 'from-the-shell' } })
  const [again] = dsh.endpoint.requests
  assert.deepEqual([again.body, again.headers['x-api-key']], [sent[3], 'from-the-shell'])
  assert.ok(!existsSync(join(cwd, 'pwned')))
})

test('a planted key is in no export, unless the exact copy is asked for', async () => {
  for (const as of ['neutral', 'chat', 'messages']) {
    for (const what of ['file', 'body', 'curl']) {
      assert.ok(!(await exported({ what, as, turn: 2 })).includes(PLANTED_KEY), `${what} as ${as}`)
      assert.ok((await exported({ what, as, turn: 2, exact: 1 })).includes(PLANTED_KEY))
    }
  }
})

test('a copied part loses a secret whose label is in another message', async () => {
  const [id, password] = [await dsh.createSession(), 'hunter' + 2]
  for (const prompt of [`My password is ${password}`, `Try ${password} again`]) await dsh.turn(id, prompt)
  const [[row]] = (await get(dsh, 'frame-search', { sessionId: id, tab: 'request', query: 'Try hunter' })).found
  const copy = (query) => exported({ sessionId: id, what: 'part', row, ...query })
  assert.deepEqual([await copy(), await copy({ exact: 1 })], [`Try ${REDACTED_SECRET} again`, `Try ${password} again`])
})

test('masking changes nothing else in a request', async () => {
  const masked = await exported({ what: 'body', turn: 2 })
  assert.deepEqual(JSON.parse(masked.replaceAll(REDACTED_SECRET, PLANTED_KEY)), sent[3])
})

test('after a restart it reads the same, and neither resumes nor changes a session', async () => {
  await dsh.restart()
  const file = await storedLog(dsh, sessionId)
  const stored = readFileSync(file)
  assert.deepEqual(await bodiesOf(sessionId), sent)
  assert.deepEqual(await bodiesOf(forkId), forkSent)
  await dsh.restart()
  assert.deepEqual(readFileSync(file), stored)
  assert.equal(dsh.endpoint.requests.length, 0)
})

test('the CLI gives the same from the file', async () => {
  assert.deepEqual(JSON.parse(await cli(sessionId, '--no-mask')), sent.at(-1))
  assert.deepEqual(JSON.parse(await cli(sessionId, '--turn', '4', '--no-mask')), sent[5])
  assert.ok(!(await cli(sessionId, '--turn', '2')).includes(PLANTED_KEY))
  assert.match(
    await cli(sessionId, '--diff'),
    /The prefix broke\.\nFirst difference: message 1 [^]*\+ .*asked about a port/,
  )
})

test('the CLI rebuilds the delivered events from the file, and counts what the page counts', async () => {
  for (const [place, body] of [
    [['--turn', '1', '--step', '1'], wire[0]],
    [[], wire.at(-1)],
  ]) {
    const [{ value }] = JSON.parse(await cli(sessionId, ...place, '--extensions', '--no-mask'))
    assert.equal(JSON.stringify(value), JSON.stringify(body.dsh_session_log))
  }
  assert.ok(!(await cli(sessionId, '--turn', '1', '--extensions')).includes(PLANTED_KEY))

  const { rows } = JSON.parse(await promptlab('usage', '--by', 'session', '--json'))
  for (const id of [sessionId, forkId]) {
    const { steps, inherited, compactions } = (await get(dsh, 'usage', { sessionId: id })).totals
    assert.deepEqual(JSON.parse(await promptlab('stats', id, '--json')).tokens, steps.tokens)
    assert.deepEqual([inherited.calls, compactions.calls], id === forkId ? [4, 0] : [0, 1])
    for (const [name, count] of Object.entries(rows.find(({ key }) => key === id).tokens)) {
      assert.equal(count, steps.tokens[name] - inherited.tokens[name] + compactions.tokens[name])
    }
  }
})

test('Gemini requests are rebuilt, also after the prefix has changed', async () => {
  const gemini = await dsh.createSession('completion-gemini')
  await dsh.turn(gemini, 'Hello')
  await cancelledTurn(dsh, gemini, 2, 'Go on', { text: 'One two three four', hold: { after: 2 } })
  const completion = { model: 'other', geminiPrefix: 'A new prefix.' }
  await dsh.configure({ features, completion }, (status) => JSON.stringify(status).includes('"other"'))
  await dsh.turn(gemini, 'Again')
  await dsh.turn(gemini, 'Once more')
  const rebuilt = await rebuiltRequestsOf(dsh, gemini)
  assert.deepEqual(
    rebuilt.map(({ body }) => body),
    completions(),
  )
  assert.deepEqual(rebuilt.map(codesOf), [['prefixChanged'], ['prefixAssumed', 'prefixChanged'], [], []])
  assert.deepEqual(
    (await attemptsOf(dsh, gemini)).map(({ broke }) => broke),
    [false, false, true, false],
  )
  assert.deepEqual(codesOf(await get(dsh, 'frame', { sessionId: gemini, next: 1 })), ['next', 'nextIsRaw'])
  const { breaks, costs, totals } = await get(dsh, 'usage', { sessionId: gemini })
  assert.deepEqual(
    breaks.map(({ position, cause }) => [position, cause]),
    [[2, 'model']],
  )
  assert.equal(costs.total, totals.steps.tokens.input + totals.steps.tokens.cached)
  const { first } = await get(dsh, 'frame-find', { sessionId: gemini, query: 'Once more' })
  assert.deepEqual([first.position, first.offset], [3, completions()[3].prompt.indexOf('Once more')])
  assert.ok(completions()[3].prompt.startsWith(completions()[2].prompt))
  const command = await exported({ sessionId: gemini, what: 'curl' })
  assert.ok(command.includes(`'${dsh.endpoint.url}/v1/completions'`) && !command.includes('Authorization'))
})

test('Playground runs are rebuilt, and one without a record says what it lacks', async () => {
  const playground = await dsh.createSession('completion-plan-b')
  const settings = { ...DEFAULT_SETTINGS, maxTokens: 8, topP: 0.9, stops: ['\n\n'], samples: 2 }
  const spec = { settings, suffix: ' the end.', spans: [] }
  const id = 'a'.repeat(21)
  assert.equal((await dsh.route('run', { sessionId: playground, id, prompt: ' Once upon ', ticket: spec })).status, 200)
  await dsh.turnEnd(playground, 1)
  await cancelledTurn(dsh, playground, 2, ' Once upon a', { text: 'One two three four', hold: { after: 2 } })
  const [whole, cancelled] = await rebuiltRequestsOf(dsh, playground)
  const [first, second, third] = completions()
  assert.deepEqual([whole.body, whole.body, whole.layout], [first, second, 'completion'])
  const { top_p: _topP, logprobs: _logprobs, ...known } = third
  assert.deepEqual(cancelled.body, known)
  assert.deepEqual([whole, cancelled].map(codesOf), [['samples'], ['noRecord']])
  assert.ok((await exported({ sessionId: playground, what: 'curl' })).includes('"$BASE_URL/completions"'))
})

test('a mistake in the completion config leaves the preview on', async () => {
  await dsh.configure(
    { features, completion: { baseURL: 'typo' } },
    (status) => status.features.gemini.state === 'failed',
  )
  assert.deepEqual((await get(dsh, 'frame', { sessionId })).body, sent.at(-1))
})

test('a call that a crash cut off before its first chunk is interrupted, not running', async () => {
  const id = await dsh.createSession()
  async function state() {
    const { attempts, isRunning } = await get(dsh, 'frame-attempts', { sessionId: id })
    const { attempt } = await get(dsh, 'frame-view', { sessionId: id, tab: 'request' })
    return [isRunning, attempts.at(-1).outcome, attempt.outcome]
  }
  dsh.endpoint.reset()
  dsh.endpoint.script({ when: ({ kind }) => kind !== 'title', delayMs: 60_000 })
  await dsh.prompt(id, 'Take your time.')
  await until(() => chatBodies(dsh).length > 0)
  assert.deepEqual(await state(), [true, 'streaming', 'streaming'])
  await dsh.restart({ signal: 'SIGKILL' })
  assert.deepEqual(await state(), [false, 'interrupted', 'interrupted'])
})

test.run()
