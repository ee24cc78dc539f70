import assert from 'node:assert/strict'
import { inspect } from 'node:util'
import { test } from 'uvu'
import { startEndpoint } from '../../../dev/endpoint/index.ts'
import { CompletionError } from '../../../src/core/endpoint/failure.ts'
import { TokenTable } from '../../../src/core/tokens/table.ts'
import { complete, targetAt } from './support.ts'

const endpoint = await startEndpoint()
const KEY = 'sk-qzqzplantedplantedxjxj'
const target = targetAt(`${endpoint.url}/beta`, { apiKey: KEY, apiKeyRef: 'MY_KEY' })

/** The run's failure, once it is seen to be fit for dsh's log and free of the key. */
async function failureOf(reply, { to = {}, params = {}, table = new TokenTable() } = {}) {
  endpoint.reset()
  endpoint.script(reply)
  const error = await complete({ ...target, ...to }, params, table).catch((thrown) => thrown)
  assert.ok(error instanceof CompletionError, inspect(error))
  assert.equal(Object.getOwnPropertyDescriptor(error, 'code').value, error.failure.code)
  assert.deepEqual(JSON.parse(JSON.stringify(error.failure)), error.failure)
  assert.doesNotMatch(inspect(error), /qzq|planted|xjxj/)
  return error.failure
}

test.after(() => endpoint.close())

const LLAMA_OVERFLOW = 'request (8892 tokens) exceeds the available context size (2048 tokens), try increasing it'
const ECHO = `Your api key: ****xjxj is invalid (${KEY}, sk-qzq***)`

const TGI_OVERFLOW = 'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 1024.'
const ERROR_FIELD = `error: ${JSON.stringify({ code: 400, message: LLAMA_OVERFLOW })}\n\n`
const FIELD = { loc: ['body', 'stop'], msg: 'too many' }
const DELTA = { choices: [{ text: 'a' }] }
const DONE = 'data: [DONE]\n\n'
const viaGateway = (raw) => ({
  status: 400,
  body: { error: { message: 'Provider returned error', metadata: { raw } } },
})

const CASES = [
  ['400', { status: 400, message: 'no such model' }, 'INVALID_REQUEST', /no such model.*Check the model name/],
  ['400 that echoes the key', { status: 400, message: ECHO }, 'INVALID_REQUEST', /Your api key: \[key\]/],
  ['overflow', { status: 400, message: 'maximum context length is 8' }, 'CONTEXT_WINDOW_EXCEEDED', /shorten/],
  ['overflow in llama.cpp', { status: 400, message: LLAMA_OVERFLOW }, 'CONTEXT_WINDOW_EXCEEDED', /2048.*shorten/],
  ['401', { status: 401, message: ECHO }, 'AUTH', /refused the key in MY_KEY.*Replace/],
  ['402', { status: 402 }, 'QUOTA', /top it up/],
  ['404', { status: 404, body: 'no route' }, 'HTTP_404', /no route.*baseUrl/],
  ['422', { status: 422 }, 'INVALID_REQUEST', /settings/],
  ['429', { status: 429 }, 'RATE_LIMIT', /wait/],
  ['429 for a spent quota', { status: 429, body: { error: { code: 'insufficient_quota' } } }, 'QUOTA', /top it up/],
  ['502 with a web page', { status: 502, body: '<html>Bad</html>' }, 'SERVER', /HTTP 502\. .*try again/],
  ['503 with a huge body', { status: 503, body: 'x'.repeat(5e6) }, 'SERVER', /"x{400}…"/],
  ['an error in the stream', { text: 'a', streamError: ECHO }, 'SERVER', /reported an error/],
  ['a coded error in the stream', { streamError: { code: 400, message: 'bad' } }, 'INVALID_REQUEST', /bad/],
  ['an error as a 200', { body: { error: 'Insufficient Balance' } }, 'QUOTA', /top it up/],
  ['a web page', { body: '<html></html>' }, 'MALFORMED_RESPONSE', /text\/html instead of an event stream.*baseUrl/],
  ['JSON that is no completion', { body: { status: 'ok' } }, 'MALFORMED_RESPONSE', /holds no completion.*"ok"/],
  ['a plain chat reply', { body: { choices: [{ message: { content: 'a' } }] } }, 'MALFORMED_RESPONSE', /no completion/],
  ['plain words as a 200', { body: 'Ollama is running' }, 'MALFORMED_RESPONSE', /"Ollama is running".*baseUrl/],
  ['broken JSON', { raw: ['data: {"choi\n\n'] }, 'MALFORMED_RESPONSE', /no completion chunk/],
  ['a chat chunk', { raw: [{ choices: [{ delta: { content: 'a' } }] }] }, 'MALFORMED_RESPONSE', /no completion chunk/],
  ['an endless line', { raw: ['data: ', 'x'.repeat(17 * 2 ** 20)] }, 'MALFORMED_RESPONSE', /16 MiB/],
  ['an early end', { raw: [{ choices: [{ text: 'a' }] }] }, 'STREAM_CLOSED', /incomplete/],
  ['[DONE] alone', { raw: [DONE] }, 'STREAM_CLOSED', /incomplete/],
  ['a content filter', { text: 'a', finish: 'content_filter' }, 'CONTENT_FILTER', /Reword/],
  ['a lack of capacity', { text: 'a', finish: 'insufficient_system_resource' }, 'SERVER', /before the text was/],
  ['an interruption', { text: 'a', finish: 'aborted' }, 'SERVER', /aborted.*again/],
  ['an error as the finish reason', { text: 'a', finish: 'error' }, 'SERVER', /before the text was/],
  ['401 with a reason', { status: 401, message: 'Key sk-qz***jxj expired' }, 'AUTH', /"Key \[key\] expired"/],
  ['403', { status: 403, message: 'Not in your region' }, 'HTTP_403', /Not in your region.*MY_KEY/],
  ['501', { status: 501, message: 'No completions here' }, 'HTTP_501', /No completions here.*baseUrl/],
  ['a wrong path as a 200', { body: { error: 'no such endpoint' } }, 'ENDPOINT_ERROR', /no such endpoint.*baseUrl/],
  ['a detail as a 200', { body: { detail: 'Not Found' } }, 'ENDPOINT_ERROR', /"Not Found".*baseUrl/],
  ['a first event that refuses', { raw: [{ error: 'no model' }] }, 'ENDPOINT_ERROR', /"no model"/],
  ['a busy server as a 200', { body: { error: 'Server is busy' } }, 'SERVER', /"Server is busy"/],
  ['a rate limit as a 200', { body: { error: { code: 'rate_limit_exceeded' } } }, 'RATE_LIMIT', /rate_limit_ex/],
  ['a status as text', { raw: [{ error: { code: '400', message: 'bad' } }] }, 'INVALID_REQUEST', /"bad"/],
  ['an error field', { raw: [ERROR_FIELD, DONE] }, 'CONTEXT_WINDOW_EXCEEDED', /2048.*prompt is too long/],
  ['an error field in pieces', { raw: [ERROR_FIELD], splitBytes: 3 }, 'CONTEXT_WINDOW_EXCEEDED', /2048/],
  ['an error event', { raw: ['event: error\ndata: no model\n\n', DONE] }, 'ENDPOINT_ERROR', /"no model"/],
  ['a bare error in a stream', { raw: [DELTA, '{"error":"out of memory"}'] }, 'SERVER', /"out of memory"/],
  ['an indented error', { raw: [JSON.stringify({ error: 'no model' }, null, 2)] }, 'ENDPOINT_ERROR', /"no model"/],
  ['an error in a choice', { raw: [{ choices: [{ error: { code: 502, message: 'gone' } }] }] }, 'SERVER', /"gone"/],
  ["a provider's words", viaGateway('top_p is out of range'), 'INVALID_REQUEST', /returned error: top_p is out of/],
  ["a provider's JSON", viaGateway('{"error":{"message":"bad stop"}}'), 'INVALID_REQUEST', /error: bad stop"/],
  ["a provider's overflow", viaGateway(LLAMA_OVERFLOW), 'CONTEXT_WINDOW_EXCEEDED', /8892/],
  ["a provider's echo of the key", viaGateway({ message: ECHO }), 'INVALID_REQUEST', /Your api key: \[key\]/],
  ['overflow in TGI', { status: 422, body: { error: TGI_OVERFLOW } }, 'CONTEXT_WINDOW_EXCEEDED', /<= 1024/],
  ['a refused field', { status: 422, body: { detail: [FIELD] } }, 'INVALID_REQUEST', /"body.stop: too many"/],
  ['a list of errors', { status: 400, body: [{ errors: [{ message: 'bad' }] }] }, 'INVALID_REQUEST', /"bad"/],
  ['an unknown layout', { status: 400, body: { error: { why: 'bad' } } }, 'INVALID_REQUEST', /why.*bad/],
  ['an error page', { status: 404, body: '<html><pre>Cannot POST /x</pre>' }, 'HTTP_404', /"Cannot POST \/x"/],
]

for (const [name, reply, code, message] of CASES) {
  test(`${name} is ${code}, with its cause and remedy`, async () => {
    const failure = await failureOf(reply)
    assert.deepEqual([failure.code, failure.status], [code, reply.status])
    assert.match(failure.message, message)
    assert.ok(failure.message.includes(new URL(endpoint.url).host))
  })
}

test('a 401 without a key points to apiKeyRef, under a code whose message dsh shows', async () => {
  const { code, message } = await failureOf({}, { to: { apiKey: undefined, apiKeyRef: undefined } })
  assert.equal(code, 'MISSING_CREDENTIAL')
  assert.match(message, /none was sent. Set apiKeyRef/)
})

test('a stand-in key hides itself, and no ordinary word', async () => {
  const { message } = await failureOf({ status: 400, message: 'max_tokens exceeds x' }, { to: { apiKey: 'x' } })
  assert.match(message, /"max_tokens exceeds \[key\]"/)
})

test('a key that no header can hold is refused unsent', async () => {
  const { code } = await failureOf({}, { to: { apiKey: `${KEY}\nmore` } })
  assert.deepEqual([code, endpoint.requests], ['INVALID_CREDENTIAL', []])
})

test('a base URL with a password, or none at all, is refused unquoted', async () => {
  for (const baseUrl of [endpoint.url.replace('//', '//me:planted@'), 'planted']) {
    assert.match((await failureOf({}, { to: { baseUrl } })).message, /Correct baseUrl/)
  }
})

test('Retry-After is read as seconds or a date, and the trace id is kept', async () => {
  const after = (value) => failureOf({ status: 429, headers: { 'retry-after': value, 'x-ds-trace-id': 'abc' } })
  const { providerRetryAfterMs, requestId } = await after('7')
  assert.deepEqual([providerRetryAfterMs, requestId], [7000, 'abc'])
  assert.ok((await after(new Date(Date.now() + 3_600_000).toUTCString())).providerRetryAfterMs > 3_000_000)
  for (const value of ['0', 'soon', '1.2.3']) assert.ok(!('providerRetryAfterMs' in (await after(value))))
})

test('a redirect is not followed', async () => {
  const { code, message } = await failureOf({ status: 307, headers: { location: `${endpoint.url}/v1/completions` } })
  assert.deepEqual([code, endpoint.requests.length], ['HTTP_307', 1])
  assert.match(message, /set baseUrl to the final address/)
})

test('a refused connection is TRANSPORT', async () => {
  const gone = await startEndpoint()
  await gone.close()
  const { code, message } = await failureOf({}, { to: { baseUrl: gone.url } })
  assert.equal(code, 'TRANSPORT')
  assert.match(message, /ECONNREFUSED.*server is running/)
})

test('silence before the headers or in the stream is TIMEOUT, and closes the socket', async () => {
  for (const reply of [{ delayMs: 600_000 }, { hold: { after: 1 } }]) {
    const { code, message } = await failureOf(reply, { to: { stallMs: 300 } })
    assert.equal(code, 'TIMEOUT')
    assert.match(message, /nothing for 0.3 s/)
    await Promise.all(endpoint.requests.map(({ done }) => done))
  }
})

test('the text ahead of a failure is delivered', async () => {
  const table = new TokenTable()
  await failureOf({ text: 'a b', streamError: 'out of memory' }, { table })
  assert.equal(table.text, 'a b')
})

test('a suffix that llama.cpp would ignore is refused', async () => {
  const { code, message } = await failureOf({ headers: { server: 'llama.cpp' } }, { params: { suffix: '.' } })
  assert.equal(code, 'INVALID_REQUEST')
  assert.match(message, /cannot fill in the middle/)
})

test.run()
