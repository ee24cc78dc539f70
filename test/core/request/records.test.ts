import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'uvu'
import { parseLog } from '../../../src/core/log/index.ts'
import { readGeminiRecord } from '../../../src/core/request/gemini/record.ts'
import { readRunRecord } from '../../../src/core/request/playground/record.ts'

for (const [name, read] of [
  ['stored-playground', readRunRecord],
  ['stored-gemini', readGeminiRecord],
]) {
  test(`${name}: a record of format 1 is read whole as format 2, and one of format 3 not at all`, () => {
    const log = parseLog(readFileSync(new URL(`../../e2e/fixtures/format-1/${name}.jsonl`, import.meta.url), 'utf8'))
    const { response } = log.attempts[0].message.source.replayState
    assert.equal(response.format, 1)
    assert.deepEqual(read({ response }), { ...response, format: 2 })
    assert.equal(read({ response: { ...response, format: 3 } }), undefined)
  })
}

test.run()
