import { globSync, readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { suite } from 'uvu'
import * as assert from 'uvu/assert'
import { faultsIn } from '../../dev/dsh-process.ts'
import { ROOT } from '../../dev/paths.ts'
import { OLDEST } from '../../dev/releases.ts'
import { allRoutes, PROBE, probe } from '../e2e/faults-support.ts'
import { startDsh } from '../rig/dsh.ts'
import { releasesUnderTest } from './every-release.ts'

const JSON_TYPE = { 'content-type': 'application/json' }
const routes = await allRoutes()
const posts = routes.filter(({ method }) => method === 'POST')
const pathOf = ({ name }) => `/api/promptlab/${name}`
let dsh

/** Always to this dsh, whatever Host says. `write` may leave the body unfinished. */
function send(method, path, headers, write = (outgoing) => outgoing.end()) {
  return new Promise((resolve, reject) => {
    const outgoing = request(
      dsh.url + path,
      { method, headers: { ...(dsh.cookie && { cookie: dsh.cookie }), ...headers }, agent: false },
      async (response) => {
        resolve({ status: response.statusCode, headers: response.headers, body: await text(response) })
        outgoing.destroy()
      },
    )
    outgoing.on('error', reject).setTimeout(45_000, () => reject(new Error(`No answer to ${method} ${path}`)))
    write(outgoing)
  })
}

const post = (route, body, headers = JSON_TYPE) => send('POST', pathOf(route), headers, (out) => out.end(body))
const refusalOf = ({ status, body }) => [status, JSON.parse(body).error.code]

/** A body that no route accepts, so that a trusted request changes nothing. */
const knock = (method, path, headers) =>
  send(method, path, { ...JSON_TYPE, ...headers }, (outgoing) => outgoing.end(method === 'POST' ? '0' : undefined))

/** Gives the names of the callers that dsh's own `/api` lets in. */
async function compareWithDsh() {
  const { host, port } = new URL(dsh.url)
  const callers = {
    plain: {},
    'own page': { origin: dsh.url, 'sec-fetch-site': 'same-origin' },
    localhost: { host: `LOCALHOST:${port}`, origin: `http://localhost:${port}` },
    'IPv6 loopback': { host: `[::1]:${port}` },
    'foreign Host': { host: 'other.example' },
    'foreign Host and Origin': { host: `other.example:${port}`, origin: `http://other.example:${port}` },
    'Host that starts like loopback': { host: `127.0.0.1.other.example:${port}` },
    'Host below localhost': { host: `other.localhost:${port}` },
    'unreadable Host': { host: 'a b' },
    'forwarded Host': { host: 'other.example', 'x-forwarded-host': host },
    'foreign Origin': { origin: 'https://other.example' },
    'Origin on another port': { origin: 'http://127.0.0.1:1' },
    'null Origin': { origin: 'null' },
    'empty Origin': { origin: '' },
    'cross-site': { 'sec-fetch-site': 'cross-site' },
    'named host': { host: 'lab.example:1234', origin: 'https://lab.example:1234' },
    'named host, cross-site': { host: 'lab.example', 'sec-fetch-site': 'cross-site' },
    'named host, foreign Origin': { host: 'lab.example', origin: 'https://other.example' },
    'below the named host': { host: 'a.lab.example' },
    'named port': { host: 'port.example:8443' },
    'another port': { host: 'port.example:8444' },
    'named port 80': { host: 'web.example' },
    'another port than 80': { host: 'web.example:81' },
  }
  const admitted = []
  for (const [caller, headers] of Object.entries(callers)) {
    const isRefused = (await knock('POST', '/api/session.list', headers)).status === 403
    if (!isRefused) admitted.push(caller)
    const answers = await Promise.all(routes.map((route) => knock(route.method, pathOf(route), headers)))
    const differing = routes.filter((_, index) => (answers[index].status === 403) !== isRefused)
    assert.equal(differing.map(pathOf), [], caller)
  }
  return admitted
}

const LOOPBACK_CALLERS = ['plain', 'own page', 'localhost', 'IPv6 loopback']

for (const release of releasesUnderTest()) {
  const test = suite(release)
  test.before(async () => {
    dsh = await startDsh({ release, config: { completion: { maxDocumentBytes: 1000 } }, patch: [PROBE] })
  })
  test.after.each(() => assert.equal(faultsIn(dsh.output()), []))
  test.after(() => dsh.stop())

  test('the routes under test are all that the source defines, and all that dsh serves', async () => {
    const sources = globSync(join(ROOT, 'src/**/*.ts')).map((file) => readFileSync(file, 'utf8'))
    assert.is(routes.length, sources.join().match(/= define(Route<|ViewsRoute\()/g).length)
    assert.equal((await probe(dsh, 'registered')).routes, routes.map(pathOf).sort())
  })

  test("every route refuses the callers that dsh's own /api refuses, and no others", async () => {
    assert.equal(await compareWithDsh(), LOOPBACK_CALLERS)
  })

  test('every route refuses another method, and grants no preflight', async () => {
    for (const route of routes) {
      const allowed = route.method === 'GET' ? ['GET', 'HEAD'] : ['POST']
      for (const method of ['GET', 'HEAD', 'POST', 'PUT', 'DELETE', 'OPTIONS', 'TRACE']) {
        const { status, headers } = await knock(method, pathOf(route))
        // From 0.1.5 on, dsh itself matches the method, and knows no such route. It cannot make a `Request` of a TRACE.
        const refusals = release === OLDEST ? [405] : method === 'TRACE' ? [400] : [404]
        assert.is(refusals.includes(status), !allowed.includes(method), `${method} ${route.name}: ${status}`)
        if (status === 405) assert.is(headers.allow, allowed.join(', '))
        assert.not.match(Object.keys(headers).join(), 'access-control')
      }
    }
  })

  test('a body that is announced as too large gets 413 before any of it is sent', async () => {
    for (const route of posts) {
      const headers = { ...JSON_TYPE, 'content-length': 2 ** 30 }
      const answer = await send('POST', pathOf(route), headers, (outgoing) => outgoing.flushHeaders())
      assert.equal(refusalOf(answer), [413, 'too-large'], route.name)
    }
  })

  test('a chunked body gets 413 at the limit, without waiting for its end', async () => {
    const blanks = Buffer.alloc(2 ** 20, ' ')
    for (const route of posts) {
      const announced = await send('POST', pathOf(route), { 'content-length': 2 ** 30 }, (out) => out.flushHeaders())
      const limit = Number(/limit of (\d+) bytes/.exec(announced.body)[1])
      const answer = await send('POST', pathOf(route), JSON_TYPE, (outgoing) => {
        for (let left = limit + 1; left > 0; left -= blanks.length) outgoing.write(blanks.subarray(0, left))
      })
      assert.equal(refusalOf(answer), [413, 'too-large'], route.name)
    }
  })

  test('a malformed body or query gets a 4xx that names the cause', async () => {
    const bodies = ['', '{"sessionId":', 'null', '"text"', '{"sessionId":7}', Buffer.of(0xff, 0xfe), '['.repeat(60_000)]
    for (const route of posts) {
      for (const body of bodies) assert.equal(refusalOf(await post(route, body)), [400, 'bad-request'], route.name)
      for (const type of ['text/plain', 'application/x-www-form-urlencoded', 'multipart/form-data; boundary=x'])
        assert.equal(refusalOf(await post(route, '{}', { 'content-type': type })), [415, 'not-json'], route.name)
    }
    for (const route of routes.filter(({ method, input }) => method === 'GET' && input.entries.sessionId)) {
      const missing = await send('GET', pathOf(route))
      assert.equal([missing.status, JSON.parse(missing.body).error.message], [400, 'sessionId: is missing'], route.name)
    }
  })

  test('an id that no session has is never a fault of the server, and names no file elsewhere', async () => {
    const query = 'after=0&run=1&runs=1&take=0&id=12345678&tab=request&row=0&from=0&query=a&what=body'
    const ids = ['none', 'error', '__proto__', '../../outside', 'x'.repeat(200), '会话', '\0']
    for (const sessionId of ids) {
      for (const route of routes.filter(({ input }) => input.entries.sessionId)) {
        const document = { text: 'Text', spans: [] }
        const body = route.name === 'suggest' ? { trigger: 'explicit' } : { id: '12345678', document }
        const answer = await (route.method === 'POST'
          ? post(route, JSON.stringify({ sessionId, ...body }))
          : send('GET', `${pathOf(route)}?sessionId=${encodeURIComponent(sessionId)}&${query}`))
        assert.ok(answer.status < 500, `${route.name} for ${sessionId.slice(0, 20)}: ${answer.body.slice(0, 200)}`)
      }
    }
    assert.is(globSync('promptlab/shelves/*.json', { cwd: dsh.home }).length, ids.length)
  })

  test('a caller that leaves in mid-body harms nothing', async () => {
    for (const route of posts) {
      const left = send('POST', pathOf(route), JSON_TYPE, (outgoing) => outgoing.write('{"a', () => outgoing.destroy()))
      await left.then(assert.unreachable, (error) => assert.is(error.code, 'ECONNRESET'))
    }
    assert.is((await dsh.status()).features.playground.state, 'on')
  })

  test('under --trusted-host every route still agrees with dsh', async () => {
    await dsh.stop()
    const args = ['lab.example', 'port.example:8443', 'web.example:80'].flatMap((host) => ['--trusted-host', host])
    dsh = await startDsh({ release, args })
    assert.equal(await compareWithDsh(), [...LOOPBACK_CALLERS, 'named host', 'named port', 'named port 80'])
  })

  test.run()
}
