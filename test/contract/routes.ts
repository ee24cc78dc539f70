import { once } from 'node:events'
import { globSync, readFileSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import * as assert from 'uvu/assert'
import { ROOT } from '../../dev/paths.ts'
import { OLDEST } from '../../dev/releases.ts'
import { API_KEY } from '../rig/dsh.ts'

export const TRUSTED_HOST = 'lab.example'

/** `fetch` will not send another Host, so this uses `node:http`. The socket is always dsh's own, on loopback. */
function open(dsh, method, path, headers = {}) {
  const all = { 'content-type': 'application/json', cookie: dsh.cookie, ...headers }
  const given = Object.entries(all).filter(([, value]) => value !== undefined)
  return request(`${dsh.url}/api/${path}`, { method, headers: Object.fromEntries(given), agent: false })
}

async function statusOf(outgoing) {
  const [response] = await once(outgoing, 'response')
  outgoing.on('error', () => {}).destroy()
  return response.statusCode
}

const send = (dsh, method, path, headers, body) =>
  statusOf(open(dsh, method, `promptlab/${path}`, headers).end(method === 'POST' ? (body ?? '{}') : undefined))

/** `[method, name]` of whatever a file of routes defines, so that a new route is covered without being listed. */
const protocols = await Promise.all(
  globSync(join(ROOT, 'src/{wire/status,features/**/*route?(s)}.ts')).map((file) => import(pathToFileURL(file).href)),
)
const routes = [...new Set(protocols.flatMap(Object.values))].flatMap(({ method, name }) =>
  method ? [[method, name]] : [],
)

export function routeContract(test) {
  const STRANGERS = {
    'a foreign Host': { host: 'elsewhere.example' },
    'a foreign Origin': { origin: 'http://elsewhere.example' },
    'an opaque Origin': { origin: 'null' },
    'a cross-site fetch': { 'sec-fetch-site': 'cross-site' },
  }
  for (const [stranger, headers] of Object.entries(STRANGERS)) {
    test(`every route refuses ${stranger}`, async (dsh) => {
      assert.is(await statusOf(open(dsh, 'POST', 'session.list', headers).end('{}')), 403, "dsh's own")
      for (const [method, name] of routes) assert.is(await send(dsh, method, name, headers), 403, name)
    })
  }

  test('every route asks for the cookie where dsh has one', async (dsh) => {
    assert.is(dsh.cookie !== undefined, dsh.release !== OLDEST)
    for (const [method, name] of routes) {
      for (const cookie of [undefined, 'dsh-auth=stale']) {
        assert.is((await send(dsh, method, name, { cookie })) === 401, dsh.cookie !== undefined, name)
      }
    }
  })

  test('a trusted host, its own Origin and a missing Origin are let in', async (dsh) => {
    // A login holds for the host under which it was made.
    const [login] = await once(
      request(dsh.loginUrl(), { headers: { host: TRUSTED_HOST }, agent: false }).end(),
      'response',
    )
    const cookie = login.resume().headers['set-cookie']?.[0].split(';')[0]
    for (const headers of [{}, { origin: dsh.url }, { host: TRUSTED_HOST, origin: `http://${TRUSTED_HOST}`, cookie }]) {
      assert.is(await send(dsh, 'GET', 'status', headers), 200)
    }
    assert.is(await send(dsh, 'HEAD', 'status'), 200)
  })

  const posts = routes.filter(([method]) => method === 'POST').map(([, name]) => name)

  test('an oversized body is refused before it has arrived', async (dsh) => {
    for (const name of posts) {
      const outgoing = open(dsh, 'POST', `promptlab/${name}`, { 'content-length': 2 ** 28 })
      outgoing.write('{"text":"')
      assert.is(await statusOf(outgoing), 413, name)
    }
    const chunked = open(dsh, 'POST', 'promptlab/probe-note')
    chunked.write(`{"text":"${'x'.repeat(70_000)}`)
    assert.is(await statusOf(chunked), 413)
  })

  test('a malformed body, a wrong type and a wrong method are refused', async (dsh) => {
    for (const name of posts) {
      assert.is(await send(dsh, 'POST', name, {}, '{"text":'), 400, name)
      assert.is(await send(dsh, 'POST', name, {}, '7'), 400, name)
      assert.is(await send(dsh, 'POST', name, { 'content-type': 'text/plain' }), 415, name)
      assert.is(await send(dsh, 'GET', name), dsh.release === OLDEST ? 405 : 404, name)
    }
  })

  test("a file store writes under dsh's home", async (dsh) => {
    assert.equal(await dsh.json('probe-note', { text: '你好' }), { text: '你好' })
    assert.is(readFileSync(join(dsh.home, 'promptlab/probe/note.json'), 'utf8'), '"你好"')
  })

  test("the key and the address of dsh's own route are found", async (dsh) => {
    assert.equal(await dsh.json('probe-environment'), { key: API_KEY, routeUrl: dsh.endpoint.url })
  })
}
