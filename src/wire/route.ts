// What both halves know of a route. The browser imports this file, so it stays free of Node.
import * as v from 'valibot'

export const ROUTE_PREFIX = 'api/promptlab/'

interface RouteSpec<Input extends v.GenericSchema> {
  name: string
  /** A GET route takes its input from the query, so every value is text. It answers HEAD too. */
  method: 'GET' | 'POST'
  input: Input
  /** 64 KiB unless given. */
  maxBodyBytes?: number
}

/** `Output` is the JSON answer, or one line of it for a route that streams NDJSON. */
export interface Route<Input extends v.GenericSchema, Output> extends RouteSpec<Input> {
  /** Never set: it only carries the type. */
  readonly output?: Output
}

/**
 * Use it as `defineRoute<Output>()(spec)`. The two calls let the output type be given while the input type is inferred.
 */
export function defineRoute<Output>() {
  return <Input extends v.GenericSchema>(spec: RouteSpec<Input>): Route<Input, Output> => spec
}

/** Thrown by a handler to answer with this status, and by the browser's `call` on receiving one. */
export class RouteError extends Error {
  readonly status: number
  readonly code: string

  constructor(status: number, code: string, message: string) {
    super(message)
    this.status = status
    this.code = code
  }
}

export const unknownSession = (id: string): RouteError =>
  new RouteError(404, 'unknown-session', `dsh has no session "${id}".`)

export const SessionId = v.pipe(v.string(), v.nonEmpty(), v.maxLength(200))

/** A whole number from 0 in a query. */
export const QueryNumber = v.pipe(v.string(), v.regex(/^\d{1,15}$/, 'must be a whole number'), v.transform(Number))
