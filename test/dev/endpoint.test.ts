import assert from 'node:assert/strict'
import { test } from 'uvu'
import { startEndpoint } from '../../dev/endpoint/index.ts'
import { complete, targetAt } from '../core/endpoint/support.ts'
import { checksOf } from '../live/checks.ts'

const endpoint = await startEndpoint()
const target = targetAt(`${endpoint.url}/v1`)
const textOf = async (params) => (await complete(target, params)).table.text

async function post(path, body) {
  const request = { method: 'POST', headers: { authorization: 'Bearer key' } }
  const response = await fetch(endpoint.url + path, {
    ...request,
    body: JSON.stringify({ model: 'deepseek-flash', stream: true, ...body }),
  })
  return { status: response.status, stream: await response.text(), text: endpoint.requests.at(-1).text }
}
const chat = (content, role = 'user') => post('/chat/completions', { messages: [{ role, content }] })

test.before.each(() => endpoint.reset())
test.after(() => endpoint.close())

test('the live checks pass on it', async () => {
  // The default voice cannot repeat a pattern, as a real model does.
  const foxes = [{ text: '', token: '\\xf0\\x9f' }, { text: '🦊', token: '\\xa6\\x8a' }, 'b', ' 狐']
  endpoint.script({ when: ({ body }) => body.prompt.includes('🦊'), text: foxes })
  for (const check of Object.values(checksOf(target, 'any'))) assert.ok(await check())
})

test("what breaks DeepSeek's rules is refused, and takes no scripted reply", async () => {
  endpoint.script({ text: 'kept' })
  const wrong = [{ stop: [] }, { stop: Array(17).fill('x') }, { logprobs: 21 }, { top_p: 0 }, { max_tokens: 4097 }]
  for (const body of [...wrong, { n: 2 }, { echo: true, logprobs: 1 }, { prompt: ['a'] }, { model: 'deepseek-chat' }]) {
    assert.equal((await post('/beta/completions', { prompt: 'a', ...body })).status, 400, JSON.stringify(body))
  }
  assert.equal((await post('/completions', { prompt: 'a' })).status, 400)
  assert.equal(await textOf(), 'kept')
})

test('replies go in order, by `when` and `times`, and never to a title request', async () => {
  endpoint.script({ when: ({ kind }) => kind === 'chat', text: 'chat' }, { text: 'twice', times: 2 }, ({ body }) => ({
    text: body.prompt,
  }))
  await chat('Create a concise title', 'system')
  const texts = [await textOf(), await textOf(), await textOf({ prompt: 'echo' }), (await chat('hi')).text]
  assert.deepEqual(texts, ['twice', 'twice', 'echo', 'chat'])
  assert.equal(endpoint.requests[0].kind, 'title')
})

test('parallel tool calls arrive whole', async () => {
  endpoint.script({ toolCalls: [{ name: 'read', arguments: { path: 'a' } }, { name: 'list' }] })
  const choices = (await chat('hi')).stream.match(/\{.*\}/g).map((data) => JSON.parse(data).choices[0])
  const calls = ['', '']
  for (const { index, function: part } of choices.flatMap(({ delta }) => delta.tool_calls ?? [])) {
    calls[index] += (part.name ?? '') + part.arguments
  }
  assert.deepEqual([...calls, choices.at(-1).finish_reason], ['read{"path":"a"}', 'list{}', 'tool_calls'])
})

test('the Messages route streams signed thinking, text and calls as blocks, and needs its key', async () => {
  const body = JSON.stringify({
    model: 'm',
    max_tokens: 9,
    messages: [{ role: 'user', content: [{ type: 'text', text: 'hi' }] }],
  })
  const send = (headers) => fetch(`${endpoint.url}/v1/messages`, { method: 'POST', headers, body })
  assert.equal((await send({})).status, 401)
  endpoint.script({ reasoning: 'So', text: 'Yes', toolCalls: [{ name: 'list' }] })
  const events = (await (await send({ 'x-api-key': 'key' })).text()).match(/\{.*\}/g).map((data) => JSON.parse(data))
  assert.deepEqual(
    events.flatMap(({ delta }) => delta?.type ?? delta?.stop_reason ?? []),
    ['thinking_delta', 'signature_delta', 'text_delta', 'input_json_delta', 'input_json_delta', 'tool_use'],
  )
})

test('temperature and top_p decide whether the voice varies', async () => {
  const varies = async (params) =>
    (await textOf({ maxTokens: 64, ...params })) !== (await textOf({ maxTokens: 64, ...params }))
  assert.deepEqual(
    [await varies({ temperature: 0 }), await varies({ topP: 0.01 }), await varies({})],
    [false, false, true],
  )
})

test('continuing a document hits the cache, and editing its start does not', async () => {
  const hits = async (prompt) => (await complete(target, { prompt })).end.usage.cacheReadTokens
  const document = `Once upon a time${await textOf()}`
  assert.equal(await hits(`${document} and`), Math.ceil(document.length / 4))
  assert.equal(await hits(`Not ${document}`), 0)
})

test('a Gemini Mode round closes its thinking and ends at the next User line', async () => {
  const prompt = 'User\nHi\nGemini\n<think>\n**Analyzing'
  for (const temperature of [0, 1, 1, 1, 1]) {
    const { table, end } = await complete(target, { prompt, temperature, stops: ['\nUser\n'], maxTokens: 2048 })
    assert.deepEqual([table.text.includes('</think>'), end.reason], [true, 'stop'])
  }
})

test('chat says that it is the demo model, and a suggestion request gets one NDJSON line', async () => {
  assert.match((await chat('hi')).text, /demo model/)
  assert.match((await chat('{"current":{}}')).text, /^\{"candidate":"[^"]+"\}\n$/)
})

test('a suggestion builds on the draft', async () => {
  assert.match(JSON.parse((await chat('{"current":{"draft":"A poem."}}')).text).candidate, /^A poem\. \w/)
})

test.run()
