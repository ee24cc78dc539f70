// Mirrors client/connection/src/{rpc-host,http-bridge,api-request-trust}.ts.
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { Readable } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { late } from './generation.ts'
import { Service } from './installed.ts'

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/

function passesFence({ host, origin, 'sec-fetch-site': site }, trustedHosts) {
  const target = URL.parse(`http://${host}`)
  if (!target || site === 'cross-site') return false
  const trusted = trustedHosts.includes(target.host) || trustedHosts.includes(target.hostname)
  if (!trusted && !LOOPBACK.test(target.hostname)) return false
  return origin === undefined || URL.parse(origin)?.host === target.host
}

/** A streaming route gets a body whatever its method, so a streaming GET throws, as it does upstream. */
async function requestFor(route, req, signal) {
  const bytes = route.requestBody === 'buffered' && (await buffer(req))
  const body = bytes ? (bytes.length > 0 ? bytes : undefined) : Readable.toWeb(req)
  const init = { method: req.method, headers: req.headers, body, signal, duplex: 'half' }
  return new Request(new URL(req.url, 'http://dsh.internal'), init)
}

class Connection extends Service {
  /** The same after a restart, as a cookie outlives one. */
  token = hash('sha256', process.env.DSH_HOME)
  routes = new Map()
  /** Responses still being read. A body is drained after a disconnect, never cancelled. */
  openResponses = new Set()

  constructor(ctx, trustedHosts) {
    super(ctx, 'connection')
    this.trustedHosts = trustedHosts
  }

  get rpc() {
    return {
      handle() {
        throw new Error('cannot get property "webServer" without inject')
      },
    }
  }

  get fetch() {
    const { ctx, routes } = this
    const register = (route) =>
      ctx.effect(() => {
        const { path, methods } = route
        if (!/^\/api(\/[\w$.-]+)+$/.test(path)) throw new Error(`connection: invalid exact Fetch route "${path}"`)
        if (methods.length === 0) throw new Error(`connection: route "${path}" declares no methods`)
        if (routes.has(path)) throw new Error(`connection: route "${path}" is already registered`)
        routes.set(path, route)
        return () => routes.delete(path)
      })
    return { register }
  }

  admit({ headers }) {
    if (!passesFence(headers, this.trustedHosts)) return { rejection: 403 }
    return headers.cookie?.split('; ').includes(`dsh-auth=${this.token}`) ? { peer: {} } : { rejection: 401 }
  }

  async serveApi(req, res) {
    const { rejection } = this.admit(req)
    if (rejection) return res.writeHead(rejection).end(rejection === 401 ? 'unauthorized' : 'forbidden')
    const route = this.routes.get(req.url.split('?')[0])
    if (!route?.methods.includes(req.method)) return res.writeHead(404).end('not found')

    const abort = new AbortController()
    res.on('close', () => {
      if (res.writableEnded) return
      // Upstream has no more use for the Request, so it may be collected at any time. Here that is the worst time.
      globalThis.gc()
      abort.abort()
    })
    const response = await route.fetch(await requestFor(route, req, abort.signal))
    const unread = route.requestBody !== 'buffered' && !req.readableEnded
    res.writeHead(response.status, { ...Object.fromEntries(response.headers), ...(unread && { connection: 'close' }) })
    this.openResponses.add(res)
    try {
      for await (const chunk of response.body ?? []) {
        if (abort.signal.aborted || res.write(chunk)) continue
        await once(res, 'drain', { signal: abort.signal }).catch(() => {})
      }
    } finally {
      this.openResponses.delete(res)
    }
    res.end()
    if (unread) req.destroy()
  }
}

class MidConnection extends Connection {
  requestRejection(request) {
    return this.admit(request).rejection
  }
}

/** Guide v0.2.2-rc.2/connection-page-peer removes `requestRejection`. */
export const connectionService = late ? Connection : MidConnection
