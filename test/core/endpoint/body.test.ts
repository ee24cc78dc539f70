import assert from 'node:assert/strict'
import { test } from 'uvu'
import { completionBody } from '../../../src/core/endpoint/body.ts'

const base = { model: 'm', prompt: ' a\r\n', maxTokens: 8, stops: [], candidates: 0 }
const always = { model: 'm', prompt: ' a\r\n', max_tokens: 8, stream: true, stream_options: { include_usage: true } }

test('what is unused is left out', () => {
  assert.deepEqual(completionBody({ ...base, suffix: '', temperature: undefined }), always)
})

test('every setting goes under its wire name, temperature 0 too', () => {
  const body = completionBody({ ...base, suffix: ' ', temperature: 0, topP: 0.5, stops: ['\n'], candidates: 20 })
  assert.deepEqual(body, { ...always, suffix: ' ', temperature: 0, top_p: 0.5, stop: ['\n'], logprobs: 20 })
})

test.run()
