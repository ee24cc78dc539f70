import { execFileSync } from 'node:child_process'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { decompress } from 'fzstd'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { startEndpoint } from '../../dev/endpoint/index.ts'
import { ROOT } from '../../dev/paths.ts'
import { PLAYGROUND } from '../../dev/post-run.ts'
import { API_KEY, startDsh } from '../rig/dsh.ts'
import { completionRequests } from '../rig/playground.ts'
import { allRoutes, answeredSession, completeRun, feedLines, GEMINI } from './faults-support.ts'

/** Like the keys of some providers, it has no known prefix and could pass for the name of a variable. */
const KEY = 'Zq7_w4Kd9XbT2mVn8RfLp3HsYc6J'
const FEEDS = { runs: (line) => line.kind === 'draft', tape: Boolean }
const keyed = (endpoint) => ({ completion: { baseUrl: `${endpoint.url}/beta`, apiKeyRef: 'PLANTED_KEY' } })
/** dsh's retries would only repeat each failure, slowly. */
const patch = [{ id: 'llm-retry', disabled: true }]
let dsh

/** Also the ends, which an endpoint's masked echo keeps. */
function assertNoKey(text, where) {
  for (const part of [KEY.slice(0, 6), KEY.slice(10, 18), KEY.slice(-4) + ' ', API_KEY.slice(3, 12)])
    assert.not.ok(text.includes(part), `${where} holds "${part}"`)
}

/** Sends the turn in both raw modes, and gives each session with the error that ended it. */
async function failedTurns(reply) {
  if (reply) dsh.endpoint.script({ ...reply, times: 2 })
  const [playground, gemini] = [await dsh.createSession(PLAYGROUND), await dsh.createSession(GEMINI)]
  const turns = [await completeRun(dsh, playground, 1, 'Begin.'), await dsh.turn(gemini, 'Begin.')]
  return [playground, gemini].map((sessionId, index) => ({ sessionId, error: turns[index].reason.error.message }))
}

async function assertNoKeyServed(sessionId) {
  const query = `sessionId=${sessionId}&after=0&run=1&runs=1&take=0&id=12345678&tab=body&row=0&from=0&query=a&exact=1`
  for (const { name } of (await allRoutes()).filter(({ method }) => method === 'GET')) {
    if (FEEDS[name]) assertNoKey(JSON.stringify(await feedLines(dsh, `${name}?${query}`, FEEDS[name])), name)
    else if (name !== 'frame-export') assertNoKey(await (await dsh.route(`${name}?${query}`)).text(), name)
  }
  for (const what of ['file', 'body', 'curl', 'part']) {
    const response = await dsh.route(`frame-export?${query}&what=${what}`)
    assert.is(response.status, 200)
    assertNoKey(await response.text(), `the ${what} export`)
  }
  assertNoKey(JSON.stringify(await dsh.events(sessionId)), "dsh's history")
}

test.before(async () => {
  dsh = await startDsh({ config: keyed, patch, env: { PLANTED_KEY: KEY } })
})
test.after(() => dsh.stop())

test('the key goes to the endpoint in a header, and to no page', async () => {
  for (const mode of [PLAYGROUND, GEMINI]) await assertNoKeyServed(await answeredSession(dsh, mode))
  const sent = completionRequests(dsh)
  assert.equal(
    sent.map(({ headers }) => headers.authorization),
    Array(2).fill(`Bearer ${KEY}`),
  )
  assertNoKey(JSON.stringify(sent.map(({ path, body }) => [path, body])), 'a request body')
})

test('an endpoint that repeats the key, wherever it does, gets it into no error', async () => {
  const echoes = [
    { status: 401, message: `Your key ****${KEY.slice(-4)} is invalid` },
    { status: 400, message: `Bad header "Bearer ${KEY}" or ${KEY.slice(0, 8)}…`, headers: { 'x-request-id': KEY } },
    { status: 502, body: `authorization=Bearer%20${KEY}` },
    { body: 'No stream', headers: { 'content-type': `text/${KEY}` } },
    { text: 'Some', streamError: `Key ${KEY} ran out` },
  ]
  for (const echo of echoes) {
    for (const { sessionId, error } of await failedTurns(echo)) {
      assert.match(error, new URL(dsh.endpoint.url).host)
      await assertNoKeyServed(sessionId)
    }
  }
})

test('a key that comes back as the model or the finish reason is not stored', async () => {
  dsh.endpoint.script({ raw: [{ model: KEY, choices: [{ text: 'Some', finish_reason: KEY }] }], times: 2 })
  const [playground, gemini] = [await dsh.createSession(PLAYGROUND), await dsh.createSession(GEMINI)]
  for (const { message } of [await completeRun(dsh, playground, 1, 'Begin.'), await dsh.turn(gemini, 'Begin.')]) {
    assert.match(JSON.stringify(message.source.replayState), /"servedModel":"\[key\]".*"unknownReason":"\[key\]"/)
  }
  for (const sessionId of [playground, gemini]) await assertNoKeyServed(sessionId)
})

test('neither the key nor the prompt follows a redirect', async () => {
  const other = await startEndpoint()
  try {
    for (const status of [301, 302, 303, 307, 308]) {
      const turns = await failedTurns({ status, headers: { location: `${other.url}/v1/completions?key=${KEY}` } })
      for (const { error } of turns) assert.match(error, RegExp(`HTTP ${status}.*Redirects are not followed`))
    }
    assert.equal(other.requests, [])
  } finally {
    await other.close()
  }
})

test('a key that is pasted into the config is not repeated', async () => {
  const mistakes = [
    { apiKey: KEY },
    { apiKeyRef: API_KEY },
    { baseUrl: dsh.endpoint.url.replace('//', `//user:${KEY}@`) },
    { endpoints: { local: KEY } },
  ]
  const reasons = new Set()
  for (const completion of mistakes) {
    await dsh.configure(
      { completion },
      ({ features: { gemini } }) => gemini.state === 'failed' && !reasons.has(gemini.reason),
    )
    const status = await dsh.status()
    reasons.add(status.features.gemini.reason)
    assertNoKey(JSON.stringify(status), Object.keys(completion)[0])
  }

  await dsh.configure({ completion: { apiKeyRef: KEY } }, ({ features }) => features.gemini.state === 'on')
  for (const { sessionId, error } of await failedTurns()) {
    assert.match(error, 'No API key is stored')
    await assertNoKeyServed(sessionId)
  }
})

test('after all that, no log, file, export or output holds the key', async () => {
  await dsh.stop()
  assertNoKey(dsh.output(), "dsh's output")
  const files = globSync(join(dsh.home, 'promptlab/**/*.json'))
  const logs = globSync(join(dsh.home, 'sessions/**/*.zstd'))
  assert.ok(files.length > 0 && logs.length > 20)
  for (const file of files) assertNoKey(readFileSync(file, 'utf8'), file)
  const failedLogs = logs.filter((log) => {
    const text = Buffer.from(decompress(readFileSync(log))).toString()
    assertNoKey(text, log)
    return text.includes('ran out')
  })
  assert.is(failedLogs.length, 2)
  const exported = join(dsh.workspacePath, 'replay.html')
  execFileSync(process.execPath, [join(ROOT, 'lib/cli.js'), 'export', failedLogs[0], '--no-mask', '--output', exported])
  assertNoKey(readFileSync(exported, 'utf8'), 'the replay')
})

test.run()
