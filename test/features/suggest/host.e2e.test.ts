import { existsSync, globSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { startEndpoint } from '../../../dev/endpoint/index.ts'
import { until } from '../../../dev/until.ts'
import { API_KEY, startDsh } from '../../rig/dsh.ts'
import { ask, callsTo, contextOf, nthCall, willReply, willSuggest } from './support.ts'

const CLOUD = { provider: 'deepseek-official', model: 'deepseek-flash' }
const LOCAL = { provider: 'local', model: 'tiny' }
const AUTOMATIC = { trigger: 'automatic' }
let dsh, localHost

const digestFile = () => join(dsh.home, 'promptlab/suggest-digests/digests.json')
const digests = () => (existsSync(digestFile()) ? readFileSync(digestFile(), 'utf8') : '')
const digested = (text) => until(() => digests().includes(text), `a digest of "${text}"`)
const metrics = async () => (await (await dsh.route('metrics')).json()).records
const select = (sessionId, route) => dsh.rpc('session.selectModel', { sessionId, ...route })
const configure = (suggest, isApplied) => dsh.configure({ suggest }, ({ features }) => isApplied(features.suggest))

async function sessionWith(prompt, route = CLOUD) {
  const sessionId = await dsh.createSession()
  await select(sessionId, route)
  await dsh.turn(sessionId, prompt)
  return sessionId
}

async function sentFor(sessionId, request, endpoint = dsh.endpoint) {
  endpoint.reset()
  await ask(dsh, sessionId, request)
  return JSON.stringify(callsTo({ endpoint })[0].body)
}

test.before(async () => {
  const printLog = { id: 'print-log', name: new URL('../../e2e/fixtures/print-log.mjs', import.meta.url).href }
  const models = [{ id: LOCAL.model, contextWindow: 200_000, maxTokens: 4096 }]
  localHost = await startEndpoint({})
  const local = {
    api: 'openai-completions',
    baseURL: `${localHost.url}/v1`,
    apiKeyEnv: 'DEEPSEEK_API_KEY',
    models,
  }
  dsh = await startDsh({
    patch: [{ insert: [printLog] }, { id: 'llm-pi-ai', config: { providers: { local } } }],
  })
})
test.before.each(() => dsh.endpoint.reset())
test.after(() => Promise.all([dsh.stop(), localHost.close()]))

test('sends one instruction and one JSON message, with no tools, tool arguments or reasoning', async () => {
  const toolCalls = [{ name: 'bash', arguments: { command: 'echo PRIVATE', description: 'PRIVATE' } }]
  willReply(dsh, { reasoning: 'PRIVATE', toolCalls })
  willReply(dsh, { text: 'Done.' })
  const sessionId = await sessionWith('Say something.')
  willSuggest(dsh, 'Thanks.')
  const reply = await ask(dsh, sessionId, AUTOMATIC)
  assert.equal(reply, { kind: 'suggestion', suggestion: { text: 'Thanks.', provider: CLOUD.provider } })

  const [call] = callsTo(dsh)
  const { model, tools, thinking, max_tokens, messages } = call.body
  assert.equal([model, tools, thinking, max_tokens], [CLOUD.model, undefined, { type: 'disabled' }, 2048])
  assert.equal(
    messages.map(({ role, content }) => [role, content.length]),
    [['user', 1]],
  )
  assert.equal(contextOf(call).current.turns, [
    { role: 'user', text: 'Say something.' },
    { role: 'assistant', text: 'Done.' },
  ])
})

test('makes no call without a completed turn, a draft or a session', async () => {
  const blank = await dsh.createSession()
  assert.is((await ask(dsh, blank)).reason, 'no-context')
  assert.is((await ask(dsh, 'session-missing')).error.code, 'unknown-session')
  assert.is((await dsh.route('suggest', { sessionId: blank, trigger: 'explicit', model: 'x' })).status, 400)

  willReply(dsh, { status: 400 })
  await dsh.turn(blank, 'This fails.')
  assert.is((await ask(dsh, blank, AUTOMATIC)).reason, 'not-due')

  willReply(dsh, { text: 'Cut short by the user', hold: { after: 1 } })
  await dsh.prompt(blank, 'This is cancelled.')
  await until(() => dsh.endpoint.requests.some(({ text }) => text === 'Cut'))
  await dsh.rpc('session.cancel', { sessionId: blank })
  await dsh.turnEnd(blank, 2)
  assert.is((await ask(dsh, blank, AUTOMATIC)).reason, 'not-due')
  assert.equal(callsTo(dsh), [])
})

test('a newer turn aborts the call', async () => {
  const sessionId = await sessionWith('First.')
  willSuggest(dsh, 'Never finished', { hold: { after: 2 } })
  const reply = ask(dsh, sessionId, AUTOMATIC)
  const call = await nthCall(dsh, 1)
  await dsh.turn(sessionId, 'Second.')
  assert.is((await reply).reason, 'retired')
  await call.done
  assert.ok(call.closedEarly)
})

test('replies once the line is whole, and never with part of one', async () => {
  const sessionId = await sessionWith('Go.')
  const release = Promise.withResolvers()
  willSuggest(dsh, '', { text: ['{"candidate":', '"Early"}', '\n'], hold: { after: 2, until: release.promise } })
  assert.is((await ask(dsh, sessionId)).suggestion.text, 'Early')
  release.resolve()
  willSuggest(dsh, '', { text: '{"candidate":"Cut o', finish: 'length' })
  assert.is((await ask(dsh, sessionId)).reason, 'invalid-answer')
})

test('uses the model now selected, and gives it only what it has served', async () => {
  const earlier = await sessionWith('PRIVATE earlier session', LOCAL)
  const sessionId = await sessionWith('PRIVATE turn', LOCAL)
  await digested(earlier)
  assert.match(await sentFor(sessionId, {}, localHost), /"tiny".*PRIVATE earlier session.*PRIVATE turn/)

  await select(sessionId, { ...CLOUD, model: 'deepseek-v4-pro' })
  assert.is((await ask(dsh, sessionId)).reason, 'no-context')
  const sent = await sentFor(sessionId, { draft: 'A draft' })
  assert.match(sent, 'deepseek-v4-pro')
  assert.not.match(sent, 'PRIVATE')

  await select(sessionId, LOCAL)
  await configure(CLOUD, ({ view }) => view?.provider)
  const widened = await sentFor(sessionId)
  assert.match(widened, /deepseek-flash.*PRIVATE turn/)
  assert.not.match(widened, 'PRIVATE earlier')
  await configure({}, ({ view }) => view && !view.provider)
})

test('the tokens of every call so far are stored', async () => {
  const stored = () =>
    globSync(join(dsh.home, 'promptlab/suggest-usage/*.json')).flatMap(
      (file) => JSON.parse(readFileSync(file, 'utf8')).periods,
    )
  const counted = () => stored().reduce((sum, { tokens }) => sum + tokens.output, 0)
  const logged = () =>
    [...dsh.output().matchAll(/suggestion \{.*"outputTokens":(\d+)/g)].reduce(
      (sum, [, count]) => sum + Number(count),
      0,
    )
  assert.ok(logged() > 0)
  await until(() => counted() === logged(), 'every call to be counted for `promptlab usage`')
})

test('digests survive a restart; archived and deleted sessions are left out', async () => {
  const [archived, deleted] = [await sessionWith('Was archived'), await sessionWith('Was deleted')]
  const sessionId = await sessionWith('Current')
  await digested('Was deleted')
  await dsh.restart()
  await until(async () => (await dsh.status()).features.suggest.state === 'on')
  assert.is((await ask(dsh, sessionId, AUTOMATIC)).reason, 'not-due')
  assert.match(await sentFor(sessionId), /Was archived.*Was deleted/)

  await dsh.rpc('workspace.archiveSession', { sessionId: archived })
  rmSync(globSync(join(dsh.home, 'sessions/*', deleted))[0], { recursive: true })
  const outcome = { action: 'cycled', origin: 'suggestion-exact', originalText: 'Was rejected', at: Date.now() }
  const outcomes = [archived, deleted].map((id) => ({ ...outcome, sessionId: id }))
  assert.not.match(await sentFor(sessionId, { outcomes }), 'Was ')
  await dsh.turn(sessionId, 'Again')
  await until(() => !digests().includes('Was '), 'their digests to go')
})

test('a planted key is in no request, reply, metric, digest or output', async () => {
  willReply(dsh, { text: `Saved ${API_KEY}` })
  const sessionId = await sessionWith(`Planted: ${API_KEY}`)
  await digested('Planted')
  const outcomes = [
    { sessionId, action: 'submitted', origin: 'manual', finalText: `Planted: ${API_KEY}`, at: Date.now() },
  ]
  const skipped = [{ text: API_KEY, provider: CLOUD.provider }]
  const sent = await sentFor(sessionId, { draft: `Use ${API_KEY}`, outcomes, skipped })
  assert.is(sent.match(/REDACTED_SECRET/g).length, 6, 'five fields and the instruction')

  willSuggest(dsh, '', { status: 401, message: `Bad key ${API_KEY}` })
  const reply = await ask(dsh, sessionId)
  assert.equal(reply, { kind: 'none', reason: 'model-failed', code: 'AUTH' })
  assert.not.match(JSON.stringify([sent, await metrics(), digests(), dsh.output(), await dsh.status()]), API_KEY)
})

test('metrics hold the last 50 calls, with times and usage and no text', async () => {
  const sessionId = await sessionWith('MEASURED prompt')
  for (let call = 0; call < 50; call++) await ask(dsh, sessionId)
  willSuggest(dsh, 'MEASURED answer', { reasoning: 'MEASURED thought' })
  await ask(dsh, sessionId)
  const records = await until(async () => {
    const all = await metrics()
    return all.at(-1).times.firstReasoning && all
  })
  const { route, bytes, times, usage, result } = records.at(-1)
  assert.equal([records.length, route, result], [50, CLOUD, 'suggestion'])
  const order = ['preparation', 'firstChunk', 'firstReasoning', 'firstText', 'suggestion', 'total'].map(
    (key) => times[key],
  )
  assert.ok(order.every((time, i) => time >= (order[i - 1] ?? 0)))
  assert.is(bytes.message, Buffer.byteLength(callsTo(dsh).at(-1).said[0].text))
  assert.ok(usage.outputTokens > 0)
  await until(() => dsh.output().includes(JSON.stringify(records.at(-1))), 'the record to be logged')
  assert.not.match(JSON.stringify(records) + dsh.output(), 'MEASURED')
})

test('after forgetting, nothing older is drawn on, also after a restart', async () => {
  const sessionId = await sessionWith('OLD words')
  await digested('OLD words')
  await dsh.route('suggest-forget', {})
  assert.is(digests(), '')
  await dsh.restart()
  await dsh.turn(sessionId, 'New words')
  await digested('New words')
  assert.not.match(digests(), 'OLD')
  const outcomes = [{ sessionId, action: 'submitted', origin: 'manual', finalText: 'OLD outcome', at: 1 }]
  assert.not.match(await sentFor(sessionId, { outcomes }), 'OLD')
  const { userPreferenceMemory } = JSON.parse(
    JSON.parse(await sentFor(await sessionWith('Other'))).messages[0].content[0].text,
  )
  assert.equal(userPreferenceMemory.manualPrompts, ['New words'])
})

test('a slow model times out, a bad shortcut fails the feature, and damaged digests are rebuilt', async () => {
  await configure({ shortcut: 'J' }, ({ state, reason }) => state === 'failed' && reason.includes('suggest.shortcut'))
  writeFileSync(digestFile(), '{"format":')
  await configure({ timeoutMs: 200 }, ({ state }) => state === 'on')
  await digested('New words')
  const sessionId = await sessionWith('Wait.')
  willSuggest(dsh, 'Too late', { hold: { after: 1 } })
  assert.is((await ask(dsh, sessionId)).reason, 'timeout')
})

test.run()
