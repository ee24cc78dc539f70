import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { startEndpoint } from '../../../dev/endpoint/index.ts'
import { PLAYGROUND, postRun } from '../../../dev/post-run.ts'
import { until } from '../../../dev/until.ts'
import { feedLines } from '../../e2e/faults-support.ts'
import { API_KEY, startDsh } from '../../rig/dsh.ts'
import { completionRequests } from '../../rig/playground.ts'

let dsh
const lastBody = () => completionRequests(dsh).at(-1).body
const playgroundIs = (state) => (status) => status.features.playground.state === state
const modelIs = (model) => (status) => status.features.playground.view?.endpoints[0].model === model
const settledRuns = async (sessionId) =>
  (await feedLines(dsh, `runs?sessionId=${sessionId}&after=0`, ({ runs }) => runs)).find(({ runs }) => runs).runs

async function runOnce(prompt, settings, ...replies) {
  dsh.endpoint.script(...replies)
  const sessionId = await dsh.createSession(PLAYGROUND)
  assert.is((await postRun(dsh, sessionId, prompt, settings)).status, 200)
  return { sessionId, ...(await dsh.turnEnd(sessionId, 1)) }
}

async function heldRun(settings) {
  dsh.endpoint.script({ text: ['one', ' two', ' never'], hold: { after: 2 }, times: settings?.samples ?? 1 })
  const sessionId = await dsh.createSession(PLAYGROUND)
  await postRun(dsh, sessionId, 'Count: ', settings)
  const hasArrived = ({ summary }) => summary?.samples.every(({ preview }) => preview === 'one two')
  await feedLines(dsh, `runs?sessionId=${sessionId}&after=0`, hasArrived)
  await dsh.streamed(sessionId, 'one two')
  return sessionId
}

test.before(async () => (dsh = await startDsh({ env: { DSH_COMPLETION_ATTRIBUTION: 'my-agent/1' } })))
test.before.each(() => dsh.endpoint.reset())
test.after(() => dsh.stop())

test('the prompt goes upstream byte for byte, and nothing else does', async () => {
  const sessionId = await dsh.createSession(PLAYGROUND)
  const prompts = [
    '  edges \n\t',
    'a\r\nb\r',
    '/goal x',
    '@notes.txt',
    '你好 🦊',
    'dsh-session:x @[a](dsh-session:b) dsh-session:',
    '{{cwd}}',
    ' ',
  ]
  for (const [index, prompt] of prompts.entries()) {
    await postRun(dsh, sessionId, prompt)
    assert.is((await dsh.turnEnd(sessionId, index + 1)).reason.kind, 'completed')
  }
  assert.equal(
    dsh.endpoint.requests.map(({ body }) => body.prompt),
    prompts,
    'no title request either',
  )
  assert.equal(Object.keys(lastBody()).sort(), [
    'logprobs',
    'max_tokens',
    'model',
    'prompt',
    'stream',
    'stream_options',
    'temperature',
    'top_p',
  ])
  assert.is(lastBody().model, 'deepseek-flash')
})

test("both variables are read, and DeepSeek's key stays away from another host", async () => {
  await runOnce('x')
  const [{ headers, path }] = completionRequests(dsh)
  assert.equal([path, headers['user-agent'], headers.authorization], ['/v1/completions', 'my-agent/1', undefined])
})

test('usage reaches dsh with cache hits counted once, and max_tokens is a normal end', async () => {
  const usage = {
    prompt_tokens: 100,
    completion_tokens: 2,
    prompt_cache_hit_tokens: 64,
    prompt_cache_miss_tokens: 36,
    prompt_tokens_details: { cached_tokens: 64 },
  }
  const { reason, events, sessionId } = await runOnce('x', {}, { text: 'a b', finish: 'length', usage })
  assert.is(reason.kind, 'completed')
  assert.equal(events.find(({ type }) => type === 'assistant/message').data.usage, {
    inputTokens: 36,
    outputTokens: 2,
    cacheReadTokens: 64,
  })
  assert.is((await settledRuns(sessionId))[0].samples[0].end, 'length')
})

test('queued runs each keep the settings that they were started with', async () => {
  const gate = Promise.withResolvers()
  dsh.endpoint.script({ text: ['a', 'b'], hold: { after: 1, until: gate.promise } })
  const sessionId = await dsh.createSession(PLAYGROUND)
  for (const maxTokens of [3, 4, 5])
    await postRun(dsh, sessionId, `p${maxTokens}`, { maxTokens, stops: [`s${maxTokens}`] })
  gate.resolve()
  await dsh.turnEnd(sessionId, 3)
  assert.equal(
    completionRequests(dsh).map(({ body }) => [body.prompt, body.max_tokens, body.stop]),
    [3, 4, 5].map((n) => [`p${n}`, n, [`s${n}`]]),
  )
})

test('samples are requested at once as one turn, and one failing keeps the others', async () => {
  const allArrived = until(() => completionRequests(dsh).length === 3)
  const { reason, message, sessionId } = await runOnce(
    'x',
    { samples: 3 },
    { text: ['a', 'b'], hold: { after: 1, until: allArrived }, times: 2 },
    { status: 500 },
  )
  assert.is(reason.kind, 'completed')
  assert.equal(message.content.map(({ text }) => text).sort(), ['', 'ab', 'ab'])
  assert.equal((await settledRuns(sessionId))[0].samples.map(({ end }) => end).sort(), ['failed', 'stop', 'stop'])
})

test('our Stop closes the requests and keeps text and probabilities', async () => {
  const sessionId = await heldRun({ samples: 2 })
  assert.equal(await (await dsh.route('stop', { sessionId })).json(), { stopped: true })
  assert.is((await dsh.turnEnd(sessionId, 1)).text, 'one twoone two')
  await Promise.all(completionRequests(dsh).map(({ done }) => done))
  assert.equal(
    completionRequests(dsh).map(({ closedEarly }) => closedEarly),
    [true, true],
  )
  const [{ end, tokenCount }] = (await settledRuns(sessionId))[0].samples
  assert.equal([end, tokenCount], ['stopped', 2])
})

test("dsh's own cancel closes the request and keeps the text and the settings", async () => {
  const sessionId = await heldRun({ topP: 0.5 })
  await dsh.rpc('session.cancel', { sessionId })
  assert.is((await dsh.turnEnd(sessionId, 1)).reason.kind, 'aborted')
  await completionRequests(dsh)[0].done
  assert.ok(completionRequests(dsh)[0].closedEarly)
  const [{ samples, settings }] = await settledRuns(sessionId)
  assert.equal(
    [samples[0].preview, samples[0].end, samples[0].tokenCount, settings.topP],
    ['one two', 'cancelled', 0, 0.5],
  )
})

test('a failure that a retry cannot mend ends the turn with its cause', async () => {
  const cases = [
    [{ status: 400, message: 'bad stop' }, 'INVALID_REQUEST', /bad stop/],
    [{ status: 401 }, 'MISSING_CREDENTIAL', /apiKeyRef/],
    [{ status: 402 }, 'QUOTA', /balance/i],
    [{ body: '<html>hi</html>', headers: { 'content-type': 'text/html' } }, 'MALFORMED_RESPONSE', /event stream/],
    [{ text: 'half', finish: 'content_filter' }, 'CONTENT_FILTER', /before the text was complete/],
  ]
  for (const [reply, code, message] of cases) {
    const { reason } = await runOnce('x', {}, reply)
    assert.is(reason.error.code, code)
    assert.match(reason.error.message, message)
  }
  assert.is(completionRequests(dsh).length, cases.length)
})

test('a passing failure is retried, and the text is not doubled', async () => {
  const cases = [
    [{ status: 429, headers: { 'retry-after': '1' } }, 'RATE_LIMIT'],
    [{ status: 503 }, 'SERVER'],
    [{ text: 'half an answer', cutAfterBytes: 700 }, 'TRANSPORT'],
    [{ text: 'half', streamError: 'overloaded' }, 'SERVER'],
  ]
  for (const [reply, code] of cases) {
    const { text, events } = await runOnce('x', {}, reply, { text: 'whole answer' })
    assert.is(text, 'whole answer')
    const retry = events.find(({ type }) => type === 'llm/retry').data
    assert.is(retry.failure.code, code)
    if (reply.status === 429) assert.is(retry.delayMs, 1000)
  }
})

test('stand-in probabilities and negative zero do not fail a turn', async () => {
  const chunk =
    '{"choices":[{"text":"ab","logprobs":{"tokens":["a","b"],"token_logprobs":[-0.0,-9999],"top_logprobs":[{"__proto__":-3.4e38,"1":-1e999},null]},"finish_reason":"stop"}]}'
  const { reason, text } = await runOnce('x', {}, { raw: [`data: ${chunk}\n\n`] })
  assert.equal([reason.kind, text], ['completed', 'ab'])
})

test('a run is refused for its size, its settings or a session in another mode', async () => {
  const sessionId = await dsh.createSession(PLAYGROUND)
  const refusal = async (response) => [response.status, (await response.json()).error.message]
  const [status, message] = await refusal(await postRun(dsh, sessionId, '字'.repeat(350_000)))
  assert.is(status, 413)
  assert.match(message, 'completion.maxDocumentBytes')
  assert.equal(await refusal(await postRun(dsh, sessionId, 'x', { maxTokens: 4097 })), [
    400,
    'ticket.settings.maxTokens: must be from 1 to 4096',
  ])
  assert.is((await postRun(dsh, await dsh.createSession(), 'x')).status, 409)
  assert.is((await postRun(dsh, 'nobody', 'x')).status, 404)
  assert.equal(dsh.endpoint.requests, [])
})

test('the pin holds over a model switch, a fork and a restart, and the default model stays', async () => {
  const { sessionId } = await runOnce('first')
  await dsh.rpc('session.selectModel', { sessionId, provider: 'deepseek-official', model: 'deepseek-v4-pro' })
  await dsh.turn(sessionId, 'switched')
  const fork = (await dsh.rpc('session.fork', { sessionId })).sessionId
  await dsh.turn(fork, 'forked')
  await dsh.restart()
  await dsh.turn(sessionId, 'restarted')
  assert.equal(
    dsh.endpoint.requests.map(({ body }) => body.prompt),
    ['first', 'switched', 'forked', 'restarted'],
  )
  assert.is((await settledRuns(fork)).length, 3)
  await dsh.turn(await dsh.createSession(), 'hello')
  assert.is(dsh.endpoint.requests.find(({ kind }) => kind === 'chat').body.model, 'deepseek-v4-pro')
})

test('a live edit applies to open sessions, and a run that it overlaps can still be stopped', async () => {
  const blank = await dsh.createSession(PLAYGROUND)
  const sessionId = await heldRun()
  const config = ({ url }) => ({
    completion: {
      baseUrl: `${url}/beta/`,
      apiKeyRef: 'DEEPSEEK_API_KEY',
      model: 'deepseek-v4-pro',
      attribution: 'from-config',
      endpoints: {
        local: { baseUrl: `${url}/v1`, model: 'small' },
        keyless: { baseUrl: url, model: 'm', apiKeyRef: 'NOT_SET' },
      },
    },
  })
  await dsh.configure(config, modelIs('deepseek-v4-pro'))
  assert.equal(await (await dsh.route('stop', { sessionId })).json(), { stopped: true })
  await dsh.turnEnd(sessionId, 1)
  for (const id of [sessionId, blank]) {
    await dsh.turn(id, 'again')
    const { path, headers, body } = dsh.endpoint.requests.at(-1)
    assert.equal(
      [path, headers.authorization, headers['user-agent'], body.model],
      ['/beta/completions', `Bearer ${API_KEY}`, 'from-config', 'deepseek-v4-pro'],
    )
  }
  assert.not.match(JSON.stringify(await dsh.status()), API_KEY.slice(3))
})

test('a named endpoint has its own model and key', async () => {
  await runOnce('x', { endpoint: 'local' })
  assert.equal([lastBody().model, completionRequests(dsh)[0].headers.authorization], ['small', undefined])
  assert.match((await runOnce('x', { endpoint: 'keyless' })).reason.error.message, 'No API key is stored as NOT_SET')
  assert.match((await runOnce('x', { endpoint: 'gone' })).reason.error.message, 'no endpoint "gone"')
  assert.is(completionRequests(dsh).length, 1)
  const { reason } = await runOnce(
    'x',
    {},
    { status: 401, message: `Your api key: ****${API_KEY.slice(-4)} is invalid` },
  )
  assert.is(reason.error.code, 'AUTH')
  assert.not.match(reason.error.message, API_KEY.slice(-4))
})

test('a stall and a refused connection are named and retried', async () => {
  const closed = await startEndpoint()
  await closed.close()
  await dsh.configure(
    { completion: { model: 'stalls', stallTimeoutMs: 1500, endpoints: { down: { baseUrl: closed.url, model: 'm' } } } },
    modelIs('stalls'),
  )
  for (const [endpoint, code, message] of [
    ['default', 'TIMEOUT', /silent|nothing/],
    ['down', 'TRANSPORT', /ECONNREFUSED/],
  ]) {
    dsh.endpoint.script({ text: 'a b', hold: { after: 1 } })
    const sessionId = await dsh.createSession(PLAYGROUND)
    await postRun(dsh, sessionId, 'x', { endpoint })
    const { failure } = (
      await until(async () => (await dsh.events(sessionId)).find(({ type }) => type === 'llm/retry'))
    ).data
    await dsh.rpc('session.cancel', { sessionId })
    assert.is(failure.code, code)
    assert.match(failure.message, message)
  }
})

test('with the mode off or misconfigured, the text of an open session goes nowhere', async () => {
  const blank = await dsh.createSession(PLAYGROUND)
  const { sessionId } = await runOnce('before')
  for (const [config, state] of [
    [{ features: { playground: false } }, 'off'],
    [{ completion: { baseURL: 'http://127.0.0.1' } }, 'failed'],
  ]) {
    await dsh.configure(config, playgroundIs(state))
    dsh.endpoint.reset()
    for (const id of [sessionId, blank]) {
      const outcome = await dsh.turn(id, 'private').then(
        ({ reason }) => reason.kind,
        () => 'error',
      )
      assert.is(outcome, 'error')
    }
    assert.equal(dsh.endpoint.requests, [])
    assert.not((await postRun(dsh, sessionId, 'private')).ok)
  }
  const { playground, logprob, theater } = (await dsh.status()).features
  assert.match(playground.reason, /completion\.baseURL: unknown key; the keys here are baseUrl, /)
  assert.equal([logprob.state, theater.state], ['failed', 'on'])
  assert.match(dsh.output(), 'completion.baseURL')
  await dsh.configure({}, playgroundIs('on'))
  assert.is((await dsh.turn(sessionId, 'after')).reason.kind, 'completed')
})

test.run()
