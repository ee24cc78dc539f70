import assert from 'node:assert/strict'
import { setImmediate } from 'node:timers/promises'
import { test } from 'uvu'
import { emptyAnswer } from '../../../src/core/endpoint/answer.ts'
import { CompletionError } from '../../../src/core/endpoint/failure.ts'
import { runTrial } from '../../../src/core/trial/run-trial.ts'
import { Sampler } from '../../../src/core/trial/sampler.ts'

/** `codeOf` gives the failure code of the call with that number, if it is to fail. */
async function trial({ codeOf = (_number, _stop) => undefined, requests = ['a'], calls = 5, maxCalls = 200 }) {
  const stop = new AbortController()
  const started = []
  let running = 0
  async function send(request) {
    const number = started.push([request, ++running])
    await setImmediate()
    running--
    const code = codeOf(number, stop)
    if (code) throw new CompletionError({ code, message: code })
    return emptyAnswer()
  }
  const sampler = new Sampler(send, { maxCalls, signal: stop.signal, backoffMs: 1 })
  const { samples, halt } = await runTrial(sampler, requests, calls)
  assert.equal(sampler.sent, started.length)
  return { started, halt, sent: sampler.sent, ends: samples.flat().map(({ failure }) => failure?.code ?? 'ok') }
}

test('one call warms the cache, and the rest take turns, four at a time', async () => {
  const { started, halt } = await trial({ requests: ['a', 'b'] })
  assert.equal(started.map(([request]) => request).join(''), 'ababababab')
  assert.deepEqual(
    started.slice(0, 6).map(([, running]) => running),
    [1, 1, 1, 2, 3, 4],
  )
  assert.deepEqual([Math.max(...started.map(([, running]) => running)), halt], [4, undefined])
})

test('a fault that may pass is retried three times, and another is not', async () => {
  assert.deepEqual((await trial({ calls: 1, codeOf: (number) => ['RATE_LIMIT', 'SERVER'][number - 1] })).ends, ['ok'])
  assert.equal((await trial({ calls: 1, codeOf: () => 'SERVER' })).sent, 4)
  const { sent, ends } = await trial({ calls: 2, codeOf: (number) => number === 1 && 'INVALID_REQUEST' })
  assert.deepEqual([sent, ends], [2, ['INVALID_REQUEST', 'ok']])
})

test('retries count against the cap', async () => {
  const { sent, halt } = await trial({ calls: 10, maxCalls: 10, codeOf: (number) => number % 2 && 'RATE_LIMIT' })
  assert.deepEqual([sent, halt], [10, 'cap'])
})

test('a bad key or a server that is down ends the trial after its first call', async () => {
  for (const [code, calls] of [
    ['AUTH', 1],
    ['TRANSPORT', 4],
  ]) {
    const { sent, halt, ends } = await trial({ codeOf: () => code })
    assert.deepEqual([sent, halt, ends], [calls, 'refused', [code]])
  }
})

test('a stop keeps what has come, and counts no stopped call as failed', async () => {
  const codeOf = (number, stop) => (number === 3 && stop.abort()) || (number > 3 && 'ABORTED')
  const { sent, halt, ends } = await trial({ calls: 50, codeOf })
  assert.deepEqual([halt, ends], ['stopped', ['ok', 'ok', 'ok']])
  assert.ok(sent <= 6)
})

test.run()
