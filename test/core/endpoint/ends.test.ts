import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { setTimeout } from 'node:timers/promises'
import { test } from 'uvu'
import { startEndpoint } from '../../../dev/endpoint/index.ts'
import { completionBody } from '../../../src/core/endpoint/body.ts'
import { streamCompletion } from '../../../src/core/endpoint/stream.ts'
import { complete, indices, PARAMS, piecesOf, targetAt } from './support.ts'

const endpoint = await startEndpoint()
const DONE = 'data: [DONE]\n\n'
const chunk = (text, rest?) => ({ choices: [{ text, ...rest }] })
const event = (text, rest?) => `data: ${JSON.stringify(chunk(text, rest))}\n\n`
const STOP = { finish_reason: 'stop' }
const scored = (tokens, values = tokens.map(() => -1)) => ({ logprobs: { tokens, token_logprobs: values } })

function run(reply, params?) {
  endpoint.script(reply)
  return complete(targetAt(`${endpoint.url}/v1`), params)
}

/** Calls `use` with the target of a server whose every reply `write` makes. Returns once that reply's socket is closed. */
async function withServer(write, use) {
  let closed
  const server = createServer(async (request, response) => {
    closed = once(response, 'close')
    await once(request.resume(), 'end')
    write(response.writeHead(200, { 'content-type': 'text/event-stream' }), closed)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  try {
    const result = await use(targetAt(`http://127.0.0.1:${server.address().port}`))
    await closed
    return result
  } finally {
    server.close()
  }
}

const endlessly =
  (data, first = '') =>
  (response, closed) => {
    response.write(first)
    const timer = setInterval(() => response.write(data), 1)
    void closed.then(() => clearInterval(timer))
  }

test.before.each(() => endpoint.reset())
test.after(() => endpoint.close())

test("another server's finish reason is an end, and one that we do not know is passed on", async () => {
  const reasons = [
    ['eos_token', 'stop'],
    ['stop_sequence', 'stop'],
    ['STOP', 'stop'],
    [{ type: 'stop' }, 'stop'],
    ['max_tokens', 'length'],
    ['model_length', 'length'],
    ['repetition', 'stop', 'repetition'],
    [null, 'stop', ''],
    ['null', 'stop', ''],
  ]
  for (const [finish, reason, unknownReason] of reasons) {
    const { table, end } = await run({ text: 'a b', finish })
    assert.deepEqual([table.text, end.reason, end.unknownReason], ['a b', reason, unknownReason], String(finish))
  }
})

const WHOLE_ANSWERS = {
  'one JSON body': { body: chunk('ab', STOP) },
  'one indented JSON body with no finish reason': { body: JSON.stringify(chunk('ab'), null, 2) },
  'lines of JSON': { body: `${JSON.stringify(chunk('a'))}\n${JSON.stringify(chunk('b', STOP))}\n` },
  'events under another content type': { raw: [event('ab', STOP)], headers: { 'content-type': 'text/plain' } },
  'events with no blank lines': { raw: [event('a').trimEnd(), '\n', event('b', STOP).trimEnd()] },
  'pings between events': { raw: [event('a'), 'event: ping\ndata: hello\n\n', event('b', STOP)] },
  'an empty error member': { raw: [{ ...chunk('ab', STOP), error: {} }] },
  'a finish reason on every chunk': { raw: [event('a', STOP), event('b', STOP)] },
  'an error after the finish reason': { raw: [event('ab', STOP), { error: { code: 500, message: 'no usage' } }] },
  'garbage after the finish reason': { raw: [event('ab', STOP), 'data: {"usa\n\n'] },
}

for (const [name, reply] of Object.entries(WHOLE_ANSWERS)) {
  test(`an answer is whole as ${name}`, async () => {
    const { table, end } = await run(reply)
    assert.deepEqual([table.text, end.reason], ['ab', 'stop'])
  })
}

test('a connection that breaks after the last token that was asked for has lost nothing', async () => {
  const raw = [event(' one'), event(' two'), DONE]
  const cut = { raw, cutAfterBytes: raw[0].length * 2 }
  assert.equal((await run(cut, { maxTokens: 2 })).end.reason, 'length')
  await assert.rejects(run(cut, { maxTokens: 3 }), { code: 'TRANSPORT' })
})

test('a server that keeps the connection alive after the finish reason is left', async () => {
  const write = endlessly(': keep-alive\n\n', event('a', STOP))
  const { end } = await withServer(write, (target) => complete({ ...target, stallMs: 300 }))
  assert.equal(end.reason, 'stop')
})

test('a slow reader gets every token that came before a drop', async () => {
  const dropped = Promise.withResolvers()
  async function write(response) {
    for (let token = 0; token < 12; token++)
      await new Promise((sent) => response.write(event('x'), () => setTimeout(2).then(sent)))
    response.socket.destroy()
    dropped.resolve()
  }
  let text = ''
  async function read(target) {
    for await (const delta of streamCompletion(target, completionBody(PARAMS), new AbortController().signal)) {
      text += delta.text
      await dropped.promise.then(() => setTimeout(5))
    }
  }
  await assert.rejects(withServer(write, read), { code: 'TRANSPORT' })
  assert.equal(text, 'x'.repeat(12))
})

const ENDLESS = {
  words: [event(' word'), 125],
  letters: [event('x'), 100],
  'scored tokens': [event('x', scored(['x'])), 25],
  'many tokens a chunk': [event('x'.repeat(1000), scored([...'x'.repeat(1000)])), 25],
  'huge deltas': [event('x'.repeat(100_000)), 3200],
  'tokens without text': [event('', scored(['x'])), 0],
  'deltas that each claim to be the last': [event(' word', STOP), 125],
}

for (const [name, [data, length]] of Object.entries(ENDLESS)) {
  test(`endless ${name} are cut a little past max_tokens`, async () => {
    const { table, end } = await withServer(endlessly(data), (target) => complete(target, { maxTokens: 8 }))
    assert.deepEqual([table.text.length, end.reason, end.overran], [length, 'length', true])
  })
}

test('an answer within max_tokens is not cut, though it comes letter by letter', async () => {
  const text = ' word'.repeat(60)
  const { table, end } = await run({ text: [...text], logprobs: null }, { maxTokens: 60 })
  assert.deepEqual([table.text, end.overran], [text, undefined])
})

test('of a flood of alternatives the likeliest are kept', async () => {
  const top = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`t${at}`, (at - 5000) / 100]))
  endpoint.script({
    raw: [chunk('a', { ...STOP, logprobs: { tokens: ['a'], top_logprobs: [{ ...top, ['y'.repeat(5000)]: 0 }] } })],
  })
  const events = streamCompletion(targetAt(`${endpoint.url}/v1`), completionBody(PARAMS), new AbortController().signal)
  const [{ tokens }] = await Array.fromAsync(events)
  assert.deepEqual([tokens[0].top.length, tokens[0].top[0].token], [64, 't4999'])
})

test('probabilities count once, whether they come last, grow with each chunk or are repeated at the end', async () => {
  const [first, second, both] = [
    scored([' owl'], [-0.5]),
    scored([' slept'], [-0.7]),
    scored([' owl', ' slept'], [-0.5, -0.7]),
  ]
  for (const raw of [
    [chunk(' owl'), chunk(' slept'), chunk('', both)],
    [chunk(' owl', first), chunk(' slept', both)],
    [chunk(' owl', first), chunk(' slept', second), chunk('', both)],
  ]) {
    const { table } = await run({ raw: [...raw, chunk('!', { ...STOP, ...scored(['!']) })] })
    assert.deepEqual(piecesOf(table), [' owl', ' slept', '!'])
    assert.deepEqual(
      indices(table).map((index) => table.logprob(index)),
      [-0.5, -0.7, -1],
    )
  }
})

test('the model that answered is the first that differs from the one asked for', async () => {
  const { end } = await run({
    raw: [PARAMS.model, 'fallback', PARAMS.model].map((model) => ({ ...chunk('a', STOP), model })),
  })
  assert.equal(end.model, 'fallback')
})

test.run()
