import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { startEndpoint } from '../../../dev/endpoint/index.ts'
import { completionBody } from '../../../src/core/endpoint/body.ts'
import { streamCompletion } from '../../../src/core/endpoint/stream.ts'
import { TokenTable } from '../../../src/core/tokens/table.ts'
import { complete, contentsOf, indices, PARAMS, piecesOf, targetAt } from './support.ts'

const endpoint = await startEndpoint()
const target = targetAt(`${endpoint.url}/v1`)
const DONE = 'data: [DONE]\n\n'
const event = (choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`
const stream = (signal, to = target) => streamCompletion(to, completionBody(PARAMS), signal)

function run(reply, table?) {
  endpoint.script(reply)
  return complete(target, {}, table)
}
const replay = (name) =>
  run({ raw: [readFileSync(new URL(`./fixtures/llama-cpp-${name}.sse`, import.meta.url), 'utf8')] })
const sampledIn = (table) => indices(table).map((index) => table.candidates(index).find(({ sampled }) => sampled).token)

test.before.each(() => endpoint.reset())
test.after(() => endpoint.close())

test('the prompt, the key and the User-Agent arrive as given, whatever the base URL ends in', async () => {
  const prompt = ' /a @file\r\n狐🦊\t'
  for (const ending of ['', '/', '//', '/?version=1']) {
    await complete(targetAt(`${endpoint.url}/beta${ending}`, { apiKey: 'secret\n' }), { prompt })
    const { path, headers, body } = endpoint.requests.at(-1)
    assert.deepEqual([path, body.prompt], ['/beta/completions', prompt])
    assert.deepEqual([headers.authorization, headers['user-agent']], ['Bearer secret', 'tests'])
  }
  await complete(target)
  assert.equal(endpoint.requests.at(-1).headers.authorization, undefined)
})

test('cache hits are counted once, on whichever chunk usage comes', async () => {
  const counts = { prompt_tokens: 10, completion_tokens: 1, prompt_cache_hit_tokens: 6 }
  const usage = { inputTokens: 4, outputTokens: 1, cacheReadTokens: 6 }
  for (const details of [{ cached_tokens: 6 }, null]) {
    for (const usageApart of [false, true]) {
      const { end } = await run({ text: 'a', usage: { ...counts, prompt_tokens_details: details }, usageApart })
      assert.deepEqual(end, { kind: 'end', reason: 'stop', usage, model: 'deepseek-flash' })
    }
  }
  const { end } = await run({ text: '', usage: null, finish: 'length' })
  assert.deepEqual(end, { kind: 'end', reason: 'length', model: 'deepseek-flash' })
})

test('layout, tokens per chunk and byte splitting make no difference', async () => {
  const text = ['a', '🦊', '__proto__', '1', ' 狐', '\n']
  const { table } = await run({ text })
  assert.deepEqual(piecesOf(table), text)
  for (const reply of [{ logprobs: 'llama.cpp' }, { tokensPerChunk: 4 }, { splitBytes: 1 }, { splitBytes: 7 }]) {
    assert.deepEqual(contentsOf((await run({ text, ...reply })).table), contentsOf(table))
  }
})

test('null logprobs keep the text', async () => {
  const { table } = await run({ text: 'a b', logprobs: null })
  assert.deepEqual(contentsOf(table), { text: 'a b', tokens: [] })
})

test('a byte order mark, comments, CRLF and a missing [DONE] are all fine', async () => {
  const crlf = event({ text: 'a' }).replaceAll('\n', '\r\n')
  const { table, end } = await run({ raw: [`\ufeff${crlf}`, ': keep-alive\n\n', event({ finish_reason: 'stop' })] })
  assert.deepEqual([table.text, end.reason], ['a', 'stop'])
})

test('a stream cut at any byte is never complete unless its finish reason came', async () => {
  const deltas = event({ text: 'a🦊' }) + event({ text: '狐' })
  const finished = Buffer.byteLength(deltas + event({ finish_reason: 'stop' }))
  const raw = [deltas, event({ finish_reason: 'stop' }), DONE]
  const cuts = [...Array(finished + DONE.length).keys()]
  endpoint.script(
    ...cuts.map(() => ({ body }) => ({ raw, cutAfterBytes: Number(body.prompt) })),
  )
  async function cutAt(bytes) {
    const table = new TokenTable()
    const outcome = await complete(target, { prompt: String(bytes) }, table).then(
      () => 'complete',
      ({ code }) => code,
    )
    assert.ok(['', 'a🦊', 'a🦊狐'].includes(table.text))
    if (outcome === 'complete') assert.ok(bytes >= finished && table.text === 'a🦊狐')
    return outcome
  }
  assert.deepEqual(new Set(await Promise.all(cuts.map(cutAt))), new Set(['TRANSPORT', 'complete']))
})

test('a stream that ends cleanly anywhere ahead of its finish reason is incomplete', async () => {
  const whole = event({ text: 'a' }) + event({ finish_reason: 'stop' })
  for (let length = 0; length < whole.trimEnd().length; length++) {
    await assert.rejects(run({ raw: [whole.slice(0, length)] }), { code: 'STREAM_CLOSED' })
  }
})

test('an abort closes the socket and yields nothing more', async () => {
  endpoint.script({ text: 'a b c', hold: { after: 2 } })
  const stop = new AbortController()
  const events = stream(stop.signal)
  assert.equal((await events.next()).value.text, 'a')
  stop.abort()
  await endpoint.requests[0].done
  assert.ok(endpoint.requests[0].closedEarly)
  await assert.rejects(events.next(), { code: 'ABORTED' })
})

test('an abort ahead of the request sends nothing', async () => {
  await assert.rejects(stream(AbortSignal.abort()).next(), { code: 'ABORTED' })
  assert.equal(endpoint.requests.length, 0)
})

test('leaving the loop closes the socket', async () => {
  endpoint.script({ text: 'a b', hold: { after: 1 } })
  for await (const _ of stream(new AbortController().signal)) break
  await endpoint.requests[0].done
  assert.ok(endpoint.requests[0].closedEarly)
})

test('a slow reader is no stall', async () => {
  const paused = Promise.withResolvers()
  endpoint.script({ text: 'a b', hold: { after: 1, until: paused.promise } })
  const events = stream(new AbortController().signal, { ...target, stallMs: 2000 })
  await events.next()
  await setTimeout(2200)
  paused.resolve()
  assert.equal((await Array.fromAsync(events)).at(-1).reason, 'stop')
})

test('whatever stands in for logprobs or usage costs no text, and leaves lossless JSON', async () => {
  const odd = fc.jsonValue({ maxDepth: 2 })
  const list = (item) => fc.oneof(odd, fc.array(item, { maxLength: 3 }))
  const entry = fc.record({ id: odd, token: odd, bytes: list(fc.integer()), logprob: odd, top_logprobs: list(odd) })
  const logprobs = fc.oneof(
    odd,
    fc.record({ content: list(entry) }),
    fc.record({ tokens: list(fc.string()), token_logprobs: list(fc.double()), top_logprobs: list(odd) }),
  )
  const usage = fc.record({ prompt_tokens: fc.integer(), completion_tokens: odd, prompt_cache_hit_tokens: odd })
  const choices = fc.array(fc.record({ text: fc.string({ unit: 'grapheme' }), logprobs }), { maxLength: 5 })
  const property = fc.property(choices, usage, async (sent, counts) => {
    const { table, end } = await run({ raw: [...sent.map(event), event({ finish_reason: 'stop' }), { usage: counts }] })
    assert.equal(table.text, sent.map(({ text }) => text).join(''))
    const logged = [table.pack(), end]
    assert.deepEqual(JSON.parse(JSON.stringify(logged)), logged)
  })
  await fc.assert(property, { seed: 2, numRuns: 200 })
})

test('recorded from llama.cpp: tokens held back for a stop string get their own text', async () => {
  const { table } = await replay('held-back')
  assert.deepEqual(piecesOf(table), [' four', ',', ' five', ',', ' six'])
  assert.deepEqual(sampledIn(table), piecesOf(table))
})

test('recorded from llama.cpp: a token that a stop string cuts keeps its visible part', async () => {
  const { table, end } = await replay('stop-cut')
  assert.deepEqual(piecesOf(table), [' four', ',', ' f'])
  assert.deepEqual([sampledIn(table)[2], end.reason], [' five', 'stop'])
})

test('recorded from llama.cpp: the last byte of a character does not lend it a probability', async () => {
  const { table } = await replay('fragments')
  assert.deepEqual(piecesOf(table), ['🦊', 'b', ' 狐', '狸', ' a'])
  const isKnown = indices(table).map((index) => table.logprob(index) < 0)
  assert.deepEqual(isKnown, [false, true, false, false, true])
  const offered = table.candidates(1).map(({ token, insertable }) => [token, insertable])
  assert.deepEqual(offered, [
    ['b', true],
    ['\\xef\\xbc', false],
  ])
})

test('recorded from llama.cpp: the end-of-text token has a probability and no text', async () => {
  const { table, end } = await replay('end-of-text')
  assert.deepEqual(piecesOf(table), [' today', '?', ''])
  assert.ok(table.logprob(2) < 0 && !table.candidates(2)[0].insertable)
  assert.deepEqual(end.usage, { inputTokens: 1, outputTokens: 3, cacheReadTokens: 17 })
})

test('llama.cpp: an unlisted token that lets held text go is not spelled with it', async () => {
  const text = [{ text: '', token: '\n' }, { text: '\n\n', token: '\n', logprob: -9, top: [['A', -1]] }, 'B']
  const { table } = await run({ text, logprobs: 'llama.cpp' })
  assert.deepEqual(piecesOf(table), ['\n', '\n', 'B'])
  assert.deepEqual(sampledIn(table), piecesOf(table))
})

test.run()
