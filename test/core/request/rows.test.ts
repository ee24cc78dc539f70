import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { curlCommand } from '../../../src/core/request/curl.ts'
import { estimateTokens } from '../../../src/core/request/estimate.ts'
import { printJson, requestFile } from '../../../src/core/request/export.ts'
import { bodyRows } from '../../../src/core/request/rows.ts'
import { excerptOf, searchRows } from '../../../src/features/preview/excerpts.ts'
import { rowsOf, viewOf } from '../../../src/features/preview/view.ts'
import { call, header, KEY, logOf, reply, result, selectIn, text, tool, user } from './support.ts'

const log = logOf(
  header({ system: 'S'.repeat(40), tools: [tool('run'), tool('big', 'x'.repeat(400))] }),
  user('A (b) a (B)'),
  user('Rules', { kind: 'plugin', plugin: 'rules' }),
  reply([text('Sure'), call('call_1')], { replayState: { response: { pieces: [KEY.slice(0, 9), KEY.slice(9)] } } }),
  result('call_1', 'y'.repeat(4000)),
  reply(),
)

test('the rows of a body are its JSON', async () => {
  const body = fc.record({
    model: fc.string(),
    messages: fc.array(fc.jsonValue()),
    tools: fc.option(fc.array(fc.jsonValue()), { nil: undefined }),
  })
  const property = fc.property(body, (value) => {
    const rows = bodyRows(value)
    assert.equal(
      Array.from({ length: rows.length }, (_, at) => rows.at(at).text).join('\n'),
      JSON.stringify(value, null, 2),
    )
  })
  await fc.assert(property, { seed: 7 })
})

test('excerpts in a row give the whole text, with no character cut', async () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 2, max: 9 }), (whole, length) => {
    let joined = ''
    while (joined.length < whole.length) {
      const excerpt = excerptOf(whole, joined.length, length)
      assert.ok(excerpt.text.isWellFormed())
      joined += excerpt.text
    }
    assert.equal(joined, whole)
  })
  await fc.assert(property, { seed: 7 })
})

test('search is literal, ignores case, looks at headings, and stops at a limit', () => {
  const rows = rowsOf(selectIn(log), 'request')
  assert.deepEqual(searchRows(rows, 'a (b)').found, [
    [3, 0],
    [3, 6],
  ])
  assert.deepEqual(searchRows(rows, 'call_1').found, [
    [6, -1],
    [7, -1],
  ])
  const { found, hasMore } = searchRows(rows, 'y')
  assert.deepEqual([found.length, hasMore], [1000, true])
})

test('the shares add up to the estimate, and the dearest parts lead to their rows', () => {
  const { tokens, spending } = viewOf(selectIn(log), 'tokens')
  const { system, tools, history, results } = spending.shares
  assert.deepEqual([system, results, system + tools + history + results], [10, 1004, tokens])
  const rows = rowsOf(selectIn(log), 'request')
  assert.equal(rows.at(spending.dearestTools[0].row).head.name, 'big')
  assert.equal(rows.at(spending.dearestMessages[0].row).head.callId, 'call_1')
  assert.deepEqual(['abcdabcd', '你好世界啊'].map(estimateTokens), [2, 3])
})

test("a download leaves out an adapter's record, in which a secret can hide in pieces", () => {
  assert.ok(!JSON.stringify(requestFile(selectIn(log), true)).includes(KEY.slice(9)))
})

test('printed JSON holds nothing that a terminal obeys, and means the same', () => {
  const value = { text: '\u001b[2J\u009b2J\u202e\u007f' }
  assert.match(printJson(value), /^[ -~\n]+$/)
  assert.deepEqual(JSON.parse(printJson(value)), value)
})

test('curl goes where the session went, and never to DeepSeek in place of another server', () => {
  const log = logOf(header(), user('Hi'), reply('OK', { replayState: { response: { kind: 'deepseek-messages' } } }))
  const start = (selection, gatewayUrl, servedBy = new URL(gatewayUrl ?? 'https://api.deepseek.com').origin) =>
    curlCommand(selection, true, { gatewayUrl, servedBy }).split('--data-binary')[0]
  assert.match(
    start(selectIn(log)),
    /'https:\/\/api.deepseek.com\/anthropic\/v1\/messages'[^]*x-api-key: \$DEEPSEEK_API_KEY/,
  )
  const gateway = "http://me:secret@127.0.0.1:9/it's/v1?key=secret"
  assert.ok(start(selectIn(log), gateway).includes(`'http://127.0.0.1:9/it'\\''s/v1/messages'`))
  assert.ok(start(selectIn(log, { as: 'chat' }), gateway).includes('"$BASE_URL/chat/completions"'))
  const unknown = /"\$BASE_URL\/v1\/messages"[^]*x-api-key: \$API_KEY/
  assert.match(start(selectIn(log), undefined, 'http://127.0.0.1:9'), unknown)
  assert.match(start(selectIn(log), gateway, 'http://127.0.0.1:8'), unknown)
  assert.match(curlCommand(selectIn(log), true, {}), unknown)
  assert.match(start(selectIn(log), gateway, 'https://api.deepseek.com'), /'https:..api.deepseek.com[^]*: \$API_KEY/)
  const foreign = logOf(header({ config: { provider: 'acme', model: 'm' } }), user('Hi'), reply())
  assert.doesNotMatch(start(selectIn(foreign)), /deepseek/i)
})

test.run()
