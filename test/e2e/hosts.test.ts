// Two endpoints on loopback stand for two hosts, and providers are moved between them under the same id.
import { globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { startEndpoint } from '../../dev/endpoint/index.ts'
import { until } from '../../dev/until.ts'
import { ask, callsTo, contextOf, willSuggest } from '../features/suggest/support.ts'
import { startDsh } from '../rig/dsh.ts'

const LOCAL = { provider: 'local', model: 'tiny' }
const UNKNOWN = /"\$BASE_URL\/[^]*\$API_KEY/
let dsh, first, second

const recordOf = (sessionId) => join(dsh.home, 'promptlab/hosts', `${sessionId}.json`)
const fork = async (sessionId) => (await dsh.rpc('session.fork', { sessionId })).sessionId
const curl = async (query) => (await dsh.route(`frame-export?what=curl&${new URLSearchParams(query)}`)).text()

async function digested(text) {
  const read = () =>
    globSync(join(dsh.home, 'promptlab/suggest-digests/*.json')).map((file) => readFileSync(file, 'utf8'))
  await until(() => read().join().includes(text), `a digest of "${text}"`)
}

/** Points dsh's DeepSeek route, the provider `local` and Gemini Mode at `endpoint`. */
function moveTo({ url }) {
  const models = [{ id: LOCAL.model, contextWindow: 200_000, maxTokens: 4096 }]
  const local = { api: 'openai-completions', baseURL: `${url}/v1`, apiKeyEnv: 'DEEPSEEK_API_KEY', models }
  const rows = [
    { id: 'llm-deepseek', config: { baseURL: url } },
    { id: 'llm-pi-ai', config: { providers: { local } } },
    { id: 'promptlab', config: { completion: { baseUrl: `${url}/v1` } } },
  ]
  const whileDown = () => writeFileSync(join(dsh.home, 'profiles/web/cordis.patch.yml'), JSON.stringify(rows))
  return dsh.restart({ whileDown }).then(() => until(async () => (await dsh.status()).features?.suggest.state === 'on'))
}

async function sessionWith(prompt, route) {
  const sessionId = await dsh.createSession()
  if (route) await dsh.rpc('session.selectModel', { sessionId, ...route })
  await dsh.turn(sessionId, prompt)
  return sessionId
}

/** The words in capitals that a suggestion request brings to `endpoint`. */
async function heardBy(endpoint, sessionId, request) {
  endpoint.reset()
  await ask(dsh, sessionId, { draft: 'A draft', ...request })
  const context = JSON.stringify(contextOf(callsTo({ endpoint })[0]))
  return [...new Set(context.match(/(FIRST|SECOND) \w+/g))].sort()
}

test.before(async () => {
  ;[dsh, second] = await Promise.all([startDsh(), startEndpoint({})])
  first = dsh.endpoint
})
test.before.each(() => moveTo(first))
test.after(() => Promise.all([dsh.stop(), second.close()]))

test('a provider that has moved gets nothing of its earlier host, and that host nothing of the new one', async () => {
  const earlier = await sessionWith('FIRST earlier')
  const sessionId = await sessionWith('FIRST turn')
  willSuggest(dsh, 'FIRST suggestion')
  const { suggestion } = await ask(dsh, sessionId)
  const [{ text: originalText, provider }, at] = [suggestion, Date.now()]
  const outcomes = [sessionId, earlier].flatMap((id) => [
    { sessionId: id, action: 'cycled', origin: 'suggestion-exact', originalText, provider, at },
    { sessionId: id, action: 'submitted', origin: 'manual', finalText: 'FIRST typed', at: 1 },
  ])
  const request = { skipped: [suggestion], outcomes }
  await digested('FIRST earlier')
  const all = ['FIRST earlier', 'FIRST suggestion', 'FIRST turn', 'FIRST typed']
  assert.equal(await heardBy(first, sessionId, request), all)

  await moveTo(second)
  assert.is((await ask(dsh, sessionId)).reason, 'no-context')
  assert.equal(await heardBy(second, sessionId, request), [])
  await dsh.turn(sessionId, 'SECOND turn')
  willSuggest({ endpoint: second }, 'SECOND suggestion')
  request.skipped.push((await ask(dsh, sessionId)).suggestion)
  assert.equal(await heardBy(second, sessionId, request), ['SECOND suggestion', 'SECOND turn'])
  assert.equal(await heardBy(second, await fork(sessionId)).then((all) => all.filter((text) => /FIRST/.test(text))), [])

  await moveTo(first)
  assert.not.match((await heardBy(first, sessionId, request)).join(), 'SECOND')
  await dsh.route('suggest-forget', {})
})

test("a fork knows its ancestors' hosts, and a turn without a record goes to no host", async () => {
  const parent = await sessionWith('FIRST parent')
  const grandchild = await fork(await fork(parent))
  const turnsOf = async (sessionId) => (await heardBy(first, sessionId), contextOf(callsTo(dsh)[0]).current.turns)
  assert.is((await turnsOf(grandchild))[0].text, 'FIRST parent')
  assert.match(await curl({ sessionId: grandchild }), `'${first.url}/`)

  rmSync(recordOf(parent))
  for (const sessionId of [parent, grandchild]) {
    assert.equal(await turnsOf(sessionId), [])
    assert.match(await curl({ sessionId }), UNKNOWN)
  }
  writeFileSync(recordOf(parent), '{"format":')
  assert.match((await ask(dsh, parent)).error.message, `${parent}.json`)
  assert.match(await curl({ sessionId: parent }), UNKNOWN)
  assert.is((await dsh.turn(parent, 'The session still works')).reason.kind, 'completed')
  await dsh.route('suggest-forget', {})
})

test('curl names the host that served a request, or none', async () => {
  const [chat, gemini] = [await sessionWith('One'), await dsh.createSession('completion-gemini')]
  await dsh.turn(gemini, 'One')
  const queries = [
    { sessionId: chat, turn: 1 },
    { sessionId: gemini, turn: 1 },
    { sessionId: chat, next: 1 },
  ]
  for (const query of queries) assert.match(await curl(query), `'${first.url}/`)

  await moveTo(second)
  for (const query of queries) assert.match(await curl(query), UNKNOWN)
  for (const sessionId of [chat, gemini]) {
    await dsh.turn(sessionId, 'Two')
    assert.match(await curl({ sessionId, turn: 2 }), `'${second.url}/`)
    assert.match(await curl({ sessionId, turn: 1 }), UNKNOWN)
  }
})

test('a provider that is moved in Settings, with no restart, is another host from then on', async () => {
  const sessionId = await sessionWith('FIRST local', LOCAL)
  assert.equal(await heardBy(first, sessionId), ['FIRST local'])
  await dsh.rpc('settings.update', {
    ns: 'llm-pi-ai',
    patch: { providers: { local: { baseURL: `${second.url}/v1` } } },
  })
  assert.equal(await heardBy(second, sessionId), [])
})

test.run()
