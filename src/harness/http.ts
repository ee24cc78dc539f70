import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type * as v from 'valibot'
import { type Route, ROUTE_PREFIX, RouteError } from '../wire/route.ts'
import { type Context, requireService, type Undo } from './context.ts'
import { errorResponse, type Handler, respond } from './respond.ts'
import type { ServiceName } from './services.ts'

type Fetch = (request: Request) => Promise<Response>

interface Connection {
  fetch?: {
    register(route: { path: string; methods: string[]; requestBody: 'streaming' | 'buffered'; fetch: Fetch }): Undo
  }
  trustedHosts: readonly string[]
}

interface WebServer {
  register(route: {
    kind: 'exact'
    path: string
    handler(request: IncomingMessage, response: ServerResponse): Promise<void>
  }): Undo
}

function toRequest(incoming: IncomingMessage, signal: AbortSignal): Request {
  const { method } = incoming
  const body = method === 'POST' ? Readable.toWeb(incoming) : null
  const init = { method, headers: incoming.headers, body, duplex: 'half', signal }
  return new Request(new URL(incoming.url ?? '/', 'http://localhost'), init as RequestInit)
}

async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  // After a refusal the request's body may be unread. Closing the connection saves reading it.
  if (!response.ok) outgoing.setHeader('connection', 'close')
  outgoing.writeHead(response.status, Object.fromEntries(response.headers))
  if (response.body === null) return void outgoing.end()
  // This fails only when the caller has left or the source broke; both ends are closed by then.
  await pipeline(Readable.from(response.body, { objectMode: false }), outgoing).catch(() => {})
}

/**
 * Whether an entry of dsh's trusted hosts covers `host`. One without a port covers every port. `URL` drops a default
 * port, so we look for the port in the entry's text.
 */
function covers(entry: string, host: URL): boolean {
  const trusted = URL.parse(`http://${entry}`)
  return /:\d+$/.test(entry) ? trusted?.host === host.host : trusted?.hostname === host.hostname
}

/** Repeats the check that dsh 0.1.0 makes on its own `/api`, since dsh does not offer it to plugins. */
function isTrustedRequest(headers: IncomingHttpHeaders, trustedHosts: readonly string[]): boolean {
  const host = URL.parse(`http://${headers.host ?? ''}`)
  if (host === null || headers['sec-fetch-site'] === 'cross-site') return false
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== host.host) return false
  const isLoopback = /^(localhost|\[::1\]|127(\.\d+){3})$/.test(host.hostname)
  return isLoopback || trustedHosts.some((entry) => covers(entry, host))
}

/** Mounts a route on dsh 0.1.0, which has no login and does not guard a plugin's routes, so we guard them here. */
function mountOnWebServer(ctx: Context, path: string, methods: string[], fetch: Fetch): Undo {
  return requireService<WebServer>(ctx, 'webServer').register({
    kind: 'exact',
    path,
    handler: async (incoming, outgoing) => {
      const refuse = (status: number, code: string, message: string) =>
        send(errorResponse(new RouteError(status, code, message)), outgoing)
      const { trustedHosts } = requireService<Connection>(ctx, 'connection')
      if (!isTrustedRequest(incoming.headers, trustedHosts))
        return refuse(403, 'refused', 'dsh does not trust this request.')
      if (!methods.includes(incoming.method ?? '')) {
        outgoing.setHeader('allow', methods.join(', '))
        return refuse(405, 'bad-method', `This route takes ${methods.join(' or ')}.`)
      }
      const left = new AbortController()
      outgoing.once('close', () => left.abort())
      return send(await fetch(toRequest(incoming, left.signal)), outgoing)
    },
  })
}

/**
 * The services that `serve` needs. On dsh 0.1.0 it also uses `webServer`, without which `connection` does not start.
 */
export const HTTP_SERVICES: ServiceName[] = ['connection']

/** Serves a route for as long as `ctx` lives, behind the same guard as dsh's own `/api`. */
export function serve<Input extends v.GenericSchema, Output>(
  ctx: Context,
  route: Route<Input, Output>,
  handler: Handler<v.InferOutput<Input>, Output>,
): void {
  const path = `/${ROUTE_PREFIX}${route.name}`
  const methods = route.method === 'GET' ? ['GET', 'HEAD'] : ['POST']
  const fetch: Fetch = (request) => respond(route, handler, request)
  const connection = requireService<Connection>(ctx, 'connection')
  const requestBody = route.method === 'GET' ? 'buffered' : 'streaming'
  ctx.effect(() =>
    connection.fetch
      ? connection.fetch.register({ path, methods, requestBody, fetch })
      : mountOnWebServer(ctx, path, methods, fetch),
  )
}
