import assert from 'node:assert/strict'
import { test } from 'uvu'
import { startEndpoint } from '../../../dev/endpoint/index.ts'
import { fetchAnswer } from '../../../src/core/endpoint/fetch-answer.ts'
import { KEY } from '../request/support.ts'

const endpoint = await startEndpoint()
const messages = [{ role: 'user', content: [{ type: 'text', text: 'Hi' }] }]
const body = { model: 'deepseek-flash', max_tokens: 50, stream: true, messages }

function ask(layout, reply, onProgress?) {
  endpoint.script(reply)
  const target = { baseUrl: endpoint.url, apiKey: KEY, userAgent: 'test', stallMs: 30_000 }
  const sent = layout === 'chat' ? { ...body, stream_options: { include_usage: true } } : body
  return fetchAnswer(target, { layout, body: sent }, { signal: new AbortController().signal, onProgress })
}

for (const layout of ['chat', 'messages']) {
  test(`${layout}: reasoning, text and several calls come whole, however the bytes are split`, async () => {
    const toolCalls = [
      { name: 'a', arguments: '{"x":"狐"}' },
      { name: 'b', arguments: '{"y":2}' },
    ]
    let heard = 0
    const { usage, ...answer } = await ask(
      layout,
      { reasoning: 'Let me see', text: 'A 🦊', toolCalls, splitBytes: 61 },
      () => heard++,
    )
    assert.deepEqual(answer, { reasoning: 'Let me see', text: 'A 🦊', toolCalls })
    assert.ok(usage.inputTokens + usage.cacheReadTokens > 0 && usage.outputTokens > 0 && heard > 0)
    const { authorization, 'x-api-key': key } = endpoint.requests.at(-1).headers
    assert.deepEqual([authorization, key], layout === 'chat' ? [`Bearer ${KEY}`, undefined] : [undefined, KEY])
    assert.equal((await ask(layout, { text: 'Long', finish: 'length' })).isCut, true)
  })

  test(`${layout}: half an answer, an error and a web page are failures that keep the key to themselves`, async () => {
    const faults = [
      [{ text: 'One two three four five six', cutAfterBytes: 500 }, 'TRANSPORT'],
      [{ raw: [] }, 'STREAM_CLOSED'],
      [{ text: 'One', streamError: 'Overloaded' }, 'SERVER'],
      [{ text: 'One', finish: 'content_filter' }, 'CONTENT_FILTER'],
      [{ status: 401, message: `Bad key ${KEY}` }, 'AUTH'],
      [{ status: 307, headers: { location: `${endpoint.url}/elsewhere` } }, 'HTTP_307'],
      [{ body: '<h1>Log in</h1>' }, 'MALFORMED_RESPONSE'],
      [{ raw: [{ other: 1 }] }, 'MALFORMED_RESPONSE'],
    ]
    for (const [reply, code] of faults) {
      await assert.rejects(ask(layout, reply), (error) => error.code === code && !error.message.includes(KEY), code)
    }
  })
}

test('a chat server may ignore stream, and leave out the index of a call', async () => {
  const tool_calls = ['a', 'b'].map((name) => ({ function: { name, arguments: { x: 1 } } }))
  const answer = await ask('chat', {
    body: { choices: [{ message: { content: null, tool_calls }, finish_reason: 'tool_calls' }] },
  })
  assert.deepEqual(
    answer.toolCalls,
    ['a', 'b'].map((name) => ({ name, arguments: '{"x":1}' })),
  )
})

test.after(() => endpoint.close())
test.run()
