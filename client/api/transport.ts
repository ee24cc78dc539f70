import { createSignal, onCleanup } from 'solid-js'
import type * as v from 'valibot'
import { type Route, ROUTE_PREFIX, RouteError } from '../../src/wire/route.ts'
import { statusRoute } from '../../src/wire/status.ts'
import { t } from '../ui/strings.ts'

/** How soon a feed is asked for again: after the host ended it, and after a failure. */
const RECONNECT_MS = 300
const RETRY_MS = 2000
/** While a feed holds a connection, it checks this often that another request gets an answer within the same time. */
const CHECK_MS = 1000
/** After that check has failed, the page's feeds poll for this long instead of holding a connection. */
const GIVE_WAY_MS = 60_000

let givesWayUntil = 0

const [isReachable, setReachable] = createSignal(true)
/** False from a request that got no answer until the next one that gets any. */
export { isReachable }

export const isUnanswered = (error: unknown): boolean => error instanceof RouteError && error.code === 'unreachable'

function unanswered(): RouteError {
  setReachable(false)
  return new RouteError(0, 'unreachable', t('unreachable'))
}

/** Relative to the page, so that a proxy's path prefix and the desktop app both work. */
export function routeUrl<Input extends v.GenericSchema>(route: Route<Input, unknown>, input: v.InferInput<Input>): URL {
  const url = new URL(ROUTE_PREFIX + route.name, document.baseURI)
  if (route.method === 'GET') {
    for (const [key, value] of Object.entries(input as Record<string, string | undefined>)) {
      if (value !== undefined) url.searchParams.set(key, value)
    }
  }
  return url
}

/** The route's answer as it arrives. Anything but a success is a `RouteError`, or the reason of `signal`. */
export async function fetchRoute<Input extends v.GenericSchema>(
  route: Route<Input, unknown>,
  input: v.InferInput<Input>,
  signal?: AbortSignal,
): Promise<Response> {
  const post = route.method === 'POST' && {
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(input),
  }
  const response = await fetch(routeUrl(route, input), { method: route.method, signal, ...post }).catch(() => {
    throw signal?.aborted ? signal.reason : unanswered()
  })
  setReachable(true)
  if (response.ok) return response
  const answer = (await response.json().catch(() => undefined)) as
    | { error?: { code: string; message: string } }
    | undefined
  const { status } = response
  throw new RouteError(status, answer?.error?.code ?? 'http', answer?.error?.message ?? t('httpError', { status }))
}

export async function call<Input extends v.GenericSchema, Output>(
  route: Route<Input, Output>,
  input: v.InferInput<Input>,
  signal?: AbortSignal,
): Promise<Output> {
  return (await fetchRoute(route, input, signal)).json() as Promise<Output>
}

/** The lines of an NDJSON answer. An unfinished last line is dropped. */
export async function* lines<Input extends v.GenericSchema, Line>(
  route: Route<Input, Line>,
  input: v.InferInput<Input>,
  signal?: AbortSignal,
): AsyncGenerator<Line> {
  const response = await fetchRoute(route, input, signal)
  const reader = response.body!.pipeThrough(new TextDecoderStream()).getReader()
  let unfinished = ''
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const parts = read.value.split('\n')
    parts[0] = unfinished + parts[0]
    unfinished = parts.pop()!
    for (const part of parts) if (part) yield JSON.parse(part) as Line
  }
}

export interface Follower<Input, Line> {
  /** The route's input. It is read before each connection, so that the feed resumes after the lines that have arrived. */
  cursor(): Input
  onLine(line: Line): void
  /** Called with `undefined` once a line arrives again. */
  onError(error: unknown): void
}

/** dsh holds one of the browser's six connections for each page, so a feed can take the last and freeze them all. */
async function isCrowded(): Promise<boolean> {
  const signal = AbortSignal.timeout(CHECK_MS)
  await call(statusRoute, {}, signal).catch(() => {})
  return signal.aborted
}

/** Follows a feed for as long as the current owner lives. A page that is hidden or crowded holds no connection. */
export function follow<Input extends v.GenericSchema<object, unknown>, Line>(
  route: Route<Input, Line>,
  follower: Follower<v.InferInput<Input>, Line>,
): void {
  let connection = new AbortController()
  let timer: ReturnType<typeof setTimeout> | undefined
  let hasFailed = false

  function disconnect(): void {
    connection.abort()
    clearTimeout(timer)
  }

  async function giveWayIfCrowded(signal: AbortSignal): Promise<void> {
    if (await isCrowded()) givesWayUntil = Date.now() + GIVE_WAY_MS
    if (signal.aborted) return
    if (Date.now() < givesWayUntil) reconnectIn(RECONNECT_MS)
    else timer = setTimeout(giveWayIfCrowded, CHECK_MS, signal)
  }

  function reconnectIn(delayMs: number): void {
    disconnect()
    timer = setTimeout(reconnect, delayMs)
  }

  async function reconnect(): Promise<void> {
    disconnect()
    if (document.hidden) return
    const { signal } = (connection = new AbortController())
    const mayHold = Date.now() >= givesWayUntil
    if (mayHold) timer = setTimeout(giveWayIfCrowded, CHECK_MS, signal)
    try {
      for await (const line of lines(route, { ...follower.cursor(), hold: mayHold ? '1' : '0' }, signal)) {
        if (signal.aborted) return
        recover()
        follower.onLine(line)
      }
      recover()
    } catch (error) {
      if (signal.aborted) return
      hasFailed = true
      // A connection that breaks in mid-answer is a bare TypeError.
      follower.onError(error instanceof TypeError ? unanswered() : error)
    }
    if (!signal.aborted) reconnectIn(hasFailed ? RETRY_MS : RECONNECT_MS)
  }

  function recover(): void {
    if (hasFailed) follower.onError(undefined)
    hasFailed = false
  }

  document.addEventListener('visibilitychange', reconnect)
  onCleanup(() => {
    document.removeEventListener('visibilitychange', reconnect)
    disconnect()
  })
  void reconnect()
}
