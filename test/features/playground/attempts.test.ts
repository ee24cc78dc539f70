import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { parseLog } from '../../../src/core/log/index.ts'
import { DEFAULT_SETTINGS } from '../../../src/core/request/playground/settings.ts'
import { readRun, summarizeRun } from '../../../src/features/playground/runs.ts'

const START = 1_800_000_000_000

/**
 * A run whose attempts all fail. Each is `{ texts, cause, waitMs }`: what its samples wrote, after waiting so long.
 * With `end` set to `aborted`, the user cancelled it before the next attempt.
 */
async function failedRun(attempts, end = 'error') {
  const rows = [{ type: 'session', version: 0, id: 's' }]
  let time = START
  const add = (type, data, rest?) => rows.push({ type, seq: rows.length - 1, time, data, ...rest })
  const addChunk = (chunk) => add('assistant/chunk', { turn: 1, step: 1, chunk })
  add('turn/start', { turn: 1 })
  add('step/start', { turn: 1, step: 1 })
  const prompt = { role: 'user', content: [{ type: 'text', text: 'The' }], source: { kind: 'user', rpcId: 'r' } }
  add('user/message', prompt, { surfaceOp: 'append' })
  let failure
  for (const { texts, cause = 'broke', waitMs = 0 } of attempts) {
    texts.forEach((_, index) => addChunk({ type: 'block-start', index, blockType: 'text' }))
    time += waitMs
    texts.forEach((text, index) => text && addChunk({ type: 'text-delta', index, text }))
    addChunk({ type: 'finish', reason: { kind: 'error', failure: (failure = { code: 'SERVER', message: cause }) } })
    time += 9000
    add('llm/retry-started', { turn: 1, step: 1 })
  }
  add('turn/end', { turn: 1, reason: { kind: end, ...(end === 'error' && { error: failure }) } })
  const log = parseLog(rows.map((row) => `${JSON.stringify(row)}\n`).join(''))
  const spec = { settings: { ...DEFAULT_SETTINGS, samples: attempts[0].texts.length }, suffix: '', spans: [] }
  const run = await readRun(log.turns[0], async () => spec)
  return { samples: run.samples, notes: summarizeRun(run, undefined, log.deltas).notes }
}

test('every text of every attempt is one incomplete sample, and the newest come first', async () => {
  const wrote = fc.array(fc.array(fc.boolean(), { minLength: 2, maxLength: 2 }), { minLength: 1, maxLength: 6 })
  const property = fc.property(wrote, fc.constantFrom('error', 'aborted'), async (script, end) => {
    const written = script.map((row, attempt) => row.map((hasText, sample) => (hasText ? `${attempt}.${sample}` : '')))
    const { samples } = await failedRun(
      written.map((texts) => ({ texts })),
      end,
    )
    const texts = samples.map(({ text }) => text)
    assert.deepEqual(texts.filter(Boolean).sort(), written.flat().filter(Boolean))
    assert.deepEqual(texts.slice(0, 2), written.findLast((row) => row.some(Boolean)) ?? ['', ''])
    assert.ok(samples.every(({ facts }) => ['failed', 'cancelled'].includes(facts.end)))
  })
  await fc.assert(property, { seed: 6, numRuns: 200 })
})

test("a kept text has the run's last error, and the notes have the earlier ones", async () => {
  const busy = { texts: [''], cause: 'busy' }
  const { samples, notes } = await failedRun([{ texts: [' owl'] }, busy, busy, { texts: [''], cause: 'gone' }])
  assert.deepEqual(samples, [{ text: ' owl', facts: { end: 'failed', error: 'gone', tokenCount: 0, attempt: 1 } }])
  assert.deepEqual(notes, [
    { kind: 'repeated', count: 4 },
    { kind: 'failed', first: 1, last: 1, message: 'broke' },
    { kind: 'failed', first: 2, last: 3, message: 'busy' },
  ])
})

test('a long wait is noted whether or not text follows it, and a short one is not', async () => {
  for (const text of ['', ' owl']) {
    assert.deepEqual((await failedRun([{ texts: [text], waitMs: 12_500 }])).notes, [{ kind: 'waited', seconds: 12 }])
    assert.equal((await failedRun([{ texts: [text], waitMs: 3000 }])).notes, undefined)
  }
})

test.run()
