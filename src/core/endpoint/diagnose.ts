// Turns each way in which a request can fail into a `Failure`: a code for dsh, and a message that says what to do next.
import type { Failure } from '../log/index.ts'
import type { Complaint } from './complaint.ts'
import { keyName, quote, type Target } from './target.ts'

const CONTEXT_OVERFLOW = new RegExp(
  [
    'context[ _]?(?:length|window|size|limit|overflow)',
    '(?:prompt|input) (?:is )?too (?:long|large)',
    '(?:exceeds?|overflows?|longer than) (?:\\S+ ){0,4}context',
    'max(?:imum)?[ _](?:model|sequence|seq|input|prompt)[ _](?:len|tokens)',
    '`inputs` (?:tokens \\+|must have less than)',
  ].join('|'),
  'i',
)
const OUT_OF_FUNDS = /insufficient[ _](?:quota|balance|credit)|exceeded your current quota/i
const RATE_LIMITED = /rate[ _-]?limit|too many requests/i
const PASSING =
  /overload|busy|unavailable|capacity|try again|timed? ?out|is (?:\w+ )?loading|(?:internal|server)[ _]error/i
const RETRY = 'Run it again.'
const CHECK_ADDRESS = 'Check the model name and baseUrl, which usually ends in /beta (DeepSeek) or /v1.'

const hostOf = (target: Target): string => new URL(target.baseUrl).host

/** `: "what the server said"`, to end a sentence with. Empty if the server said nothing. */
function quoting(said: string, target: Target): string {
  const quoted = quote(said, target)
  return quoted && `: "${quoted}"`
}

/**
 * The failure's code and the advice for the user, chosen by the HTTP status and the server's `words`. dsh retries
 * RATE_LIMIT, SERVER, TIMEOUT and TRANSPORT, so only temporary faults get those codes.
 */
function classify(status: number | undefined, words: string): [code: string, remedy: string] {
  if (status === 402 || OUT_OF_FUNDS.test(words)) return ['QUOTA', 'The account has no balance left: top it up.']
  if (status === 429) return ['RATE_LIMIT', 'Too many requests: wait a moment, or run fewer samples at once.']
  if (status === 413 || CONTEXT_OVERFLOW.test(words)) {
    const code = status === 413 ? 'INVALID_REQUEST' : 'CONTEXT_WINDOW_EXCEEDED'
    return [code, 'The prompt is too long for the model: shorten it, or lower max_tokens.']
  }
  if (status === undefined) return ['ENDPOINT_ERROR', CHECK_ADDRESS]
  if (status >= 500 && status !== 501 && status !== 505) {
    return ['SERVER', 'The server has a fault or is overloaded: try again shortly.']
  }
  if (status === 408) return ['TIMEOUT', RETRY]
  if (status === 400 || status === 422) return ['INVALID_REQUEST', "Check the model name and the run's settings."]
  if (status < 400) return [`HTTP_${status}`, 'Redirects are not followed: set baseUrl to the final address.']
  return [`HTTP_${status}`, CHECK_ADDRESS]
}

/** A 403 can also be about the prompt, the model or the region, so it is not blamed on the key alone. */
function refusedAccess(target: Target, status: 401 | 403, said: string): Failure {
  const host = hostOf(target)
  const why = `(HTTP ${status})${quoting(said, target)}`
  const hasKey = Boolean(target.apiKey?.trim())
  if (status === 403) {
    const remedy = hasKey ? `Check what ${keyName(target)} may use there.` : 'If it wants an API key, set apiKeyRef.'
    return { code: 'HTTP_403', message: `${host} refused the request ${why}. ${remedy}`, status }
  }
  // A missing key does not get the code AUTH, for which dsh's Chat shows "API key is invalid" in place of our message.
  if (!hasKey) {
    const message = `${host} wants an API key ${why}, and none was sent. Set apiKeyRef to the name of the credential that holds one.`
    return { code: 'MISSING_CREDENTIAL', message, status }
  }
  const message = `${host} refused ${keyName(target)} ${why}. Replace it with a key that is valid there.`
  return { code: 'AUTH', message, status }
}

function explain(target: Target, status: number | undefined, event: string, { said, labels }: Complaint): Failure {
  if (status === 401 || status === 403) return refusedAccess(target, status, said)
  const [code, remedy] = classify(status, `${said} ${labels}`)
  return { code, message: `${hostOf(target)} ${event}${quoting(said, target)}. ${remedy}` }
}

function retryAfterMs(header: string | null): number {
  if (header === null) return 0
  const delay = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return Number.isFinite(delay) ? delay : 0
}

export function httpFailure(target: Target, { status, headers }: Response, complaint: Complaint): Failure {
  const delay = retryAfterMs(headers.get('retry-after'))
  const requestId = quote(headers.get('x-ds-trace-id') ?? headers.get('x-request-id') ?? '', target)
  return {
    ...explain(target, status, `answered HTTP ${status}`, complaint),
    status,
    ...(delay > 0 ? { providerRetryAfterMs: delay } : {}),
    ...(requestId ? { requestId } : {}),
  }
}

/** The HTTP status that fits an error which came without one. If text had come, the request was valid, so it is 500. */
function impliedStatus({ said, labels }: Complaint, hasText: boolean): number | undefined {
  const words = `${said} ${labels}`
  if (RATE_LIMITED.test(words)) return 429
  return hasText || PASSING.test(words) ? 500 : undefined
}

/** The failure for an error inside a 200 reply. vLLM and llama.cpp give such an error an HTTP status as its code. */
export function reportedFailure(target: Target, complaint: Complaint, hasText: boolean): Failure {
  return explain(target, complaint.status ?? impliedStatus(complaint, hasText), 'reported an error', complaint)
}

export function incompleteFinish(target: Target, reason: string, finish: 'interrupted' | 'filtered'): Failure {
  const cause = `${hostOf(target)} stopped before the text was complete (${quote(reason, target)}).`
  if (finish === 'filtered') return { code: 'CONTENT_FILTER', message: `${cause} Reword the prompt.` }
  return { code: 'SERVER', message: `${cause} ${RETRY}` }
}

export function endedEarly(target: Target): Failure {
  const message = `The stream from ${hostOf(target)} ended early, so the text is incomplete. ${RETRY}`
  return { code: 'STREAM_CLOSED', message }
}

export function malformed(target: Target, what: string, said: string): Failure {
  const message = `${hostOf(target)} sent ${what}${quoting(said, target)}. Check that baseUrl names a streaming completions API; it usually ends in /beta (DeepSeek) or /v1.`
  return { code: 'MALFORMED_RESPONSE', message }
}

/** llama.cpp accepts a suffix and never shows it to the model, so its text would pass for a gap that was filled. */
export function suffixIgnored(target: Target): Failure {
  const message = `${hostOf(target)} is llama.cpp, which cannot fill in the middle on this API. Run from the end of the text, or choose another endpoint.`
  return { code: 'INVALID_REQUEST', message }
}

export function stalled(target: Target): Failure {
  const message = `${hostOf(target)} sent nothing for ${target.stallMs / 1000} s. Check that the server is working, then run it again.`
  return { code: 'TIMEOUT', message }
}

/** fetch reports every network fault as a bare TypeError, with the reason in `cause`. */
export function networkFailure(target: Target, error: unknown, answered: boolean): Failure {
  const { code, message } = ((error as Error).cause ?? error) as Error & { code?: string }
  const reason = quote(message || String(code), target)
  return {
    code: 'TRANSPORT',
    message: answered
      ? `The connection to ${hostOf(target)} broke (${reason}), so the text is incomplete. ${RETRY}`
      : `Could not reach ${hostOf(target)} (${reason}). Check that the server is running and that baseUrl is right.`,
  }
}
