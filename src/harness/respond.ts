import * as v from 'valibot'
import { errorMessage } from '../core/error-message.ts'
import { ChoiceError } from '../core/request/select.ts'
import { type Route, RouteError } from '../wire/route.ts'

const DEFAULT_MAX_BODY_BYTES = 64 * 1024

/**
 * Keeps each request alive for as long as its signal is held. Node no longer aborts the signal of a request that has
 * been garbage-collected.
 */
const requestsBySignal = new WeakMap<AbortSignal, Request>()

/** Returns the JSON answer, or a `Response` of its own. `signal` aborts when the caller leaves. */
export type Handler<Input, Output> = (
  input: Input,
  signal: AbortSignal,
) => Output | Response | Promise<Output | Response>

async function readJson(request: Request, maxBytes: number): Promise<unknown> {
  const tooLarge = () =>
    new RouteError(413, 'too-large', `The request body is over this route's limit of ${maxBytes} bytes.`)
  if (Number(request.headers.get('content-length')) > maxBytes) throw tooLarge()
  // A form on another site cannot send this type without a preflight, which is never granted.
  if (!/^application\/json\s*(;|$)/i.test(request.headers.get('content-type') ?? '')) {
    throw new RouteError(415, 'not-json', 'The request body must have the type application/json.')
  }
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length
    if (size > maxBytes) throw tooLarge()
    chunks.push(chunk)
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString())
  } catch {
    throw new RouteError(400, 'bad-request', 'The request body is not valid JSON.')
  }
}

async function readInput<Input extends v.GenericSchema>(
  route: Route<Input, unknown>,
  request: Request,
): Promise<v.InferOutput<Input>> {
  const raw =
    route.method === 'GET'
      ? Object.fromEntries(new URL(request.url).searchParams)
      : await readJson(request, route.maxBodyBytes ?? DEFAULT_MAX_BODY_BYTES)
  const result = v.safeParse(route.input, raw, { abortEarly: true })
  if (result.success) return result.output
  const [issue] = result.issues
  const problem = issue.input === undefined ? 'is missing' : issue.message.slice(0, 200)
  throw new RouteError(400, 'bad-request', `${v.getDotPath(issue) ?? 'The request'}: ${problem}`)
}

function statusOf(error: unknown): Pick<RouteError, 'status' | 'code'> {
  if (error instanceof RouteError) return error
  if (!(error instanceof ChoiceError)) return { status: 500, code: 'internal' }
  return error.kind === 'missing' ? { status: 404, code: 'unknown-request' } : { status: 400, code: 'bad-request' }
}

export function errorResponse(error: unknown): Response {
  const { status, code } = statusOf(error)
  return Response.json({ error: { code, message: errorMessage(error) } }, { status })
}

/** Checks the input and runs the handler. Never rejects: a failure is `{ error: { code, message } }` with its status. */
export async function respond<Input extends v.GenericSchema, Output>(
  route: Route<Input, Output>,
  handler: Handler<v.InferOutput<Input>, Output>,
  request: Request,
): Promise<Response> {
  requestsBySignal.set(request.signal, request)
  let response: Response
  try {
    const output = await handler(await readInput(route, request), request.signal)
    response = output instanceof Response ? output : Response.json(output)
  } catch (error) {
    response = errorResponse(error)
  }
  response.headers.set('cache-control', 'no-store')
  response.headers.set('x-content-type-options', 'nosniff')
  if (request.method !== 'HEAD') return response
  await response.body?.cancel()
  return new Response(null, response)
}
