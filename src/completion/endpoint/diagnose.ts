import type { Failure } from '../../harness/llm.ts'
import { keyName, quote, type Target } from './target.ts'

const CONTEXT_OVERFLOW = /context[ _](?:length|window|size)|(?:prompt|input) is too (?:long|large)/i
const OUT_OF_FUNDS = /insufficient[ _](?:quota|balance|credit)|exceeded your current quota/i
const RETRY = 'Run it again.'

const hostOf = (target: Target): string => new URL(target.baseUrl).host

/** The code and the remedy for a status, or for what the endpoint said where that tells more. */
function classify(status: number, said: string): [code: string, remedy: string] {
  if (status === 402 || OUT_OF_FUNDS.test(said)) return ['QUOTA', 'The account has no balance left: top it up.']
  if (status === 429) return ['RATE_LIMIT', 'Too many requests: wait a moment, or run fewer samples at once.']
  if (status === 413 || CONTEXT_OVERFLOW.test(said)) {
    const code = status === 413 ? 'INVALID_REQUEST' : 'CONTEXT_WINDOW_EXCEEDED'
    return [code, 'The prompt is too long for the model: shorten it, or lower max_tokens.']
  }
  if (status >= 500) return ['SERVER', 'The server has a fault or is overloaded: try again shortly.']
  if (status === 408) return ['TIMEOUT', RETRY]
  if (status === 400 || status === 422) return ['INVALID_REQUEST', "Check the model name and the run's settings."]
  if (status < 400) return [`HTTP_${status}`, 'Redirects are not followed: set baseUrl to the final address.']
  return [`HTTP_${status}`, 'Check the model name and baseUrl, which usually ends in /beta (DeepSeek) or /v1.']
}

/** What the endpoint said is left out, because it repeats part of the key. */
function refusedKey(target: Target, status: number): Failure {
  const host = hostOf(target)
  // Not AUTH, for which dsh's Chat shows "API key is invalid" in place of the message.
  if (!target.apiKey?.trim()) {
    const message = `${host} wants an API key (HTTP ${status}) and none was sent. Set apiKeyRef to the name of the credential that holds one.`
    return { code: 'MISSING_CREDENTIAL', message, status }
  }
  const message = `${host} refused ${keyName(target)} (HTTP ${status}). Replace it with a key that is valid there.`
  return { code: 'AUTH', message, status }
}

function explain(target: Target, status: number, event: string, said: string): Failure {
  if (status === 401 || status === 403) return refusedKey(target, status)
  const [code, remedy] = classify(status, said)
  const quoted = quote(said, target)
  return { code, message: `${hostOf(target)} ${event}${quoted && `: "${quoted}"`}. ${remedy}` }
}

function retryAfterMs(header: string | null): number {
  if (header === null) return 0
  const delay = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
  return Number.isFinite(delay) ? delay : 0
}

export function httpFailure(target: Target, { status, headers }: Response, said: string): Failure {
  const delay = retryAfterMs(headers.get('retry-after'))
  const requestId = quote(headers.get('x-ds-trace-id') ?? headers.get('x-request-id') ?? '', target)
  return {
    ...explain(target, status, `answered HTTP ${status}`, said),
    status,
    ...(delay > 0 ? { providerRetryAfterMs: delay } : {}),
    ...(requestId ? { requestId } : {}),
  }
}

/** An error inside a 200. vLLM and llama.cpp give it an HTTP status as its code; without one the server is at fault. */
export function reportedFailure(target: Target, error: { said: string; status?: number }): Failure {
  return explain(target, error.status ?? 500, 'reported an error', error.said)
}

export function incompleteFinish(target: Target, reason: string): Failure {
  const cause = `${hostOf(target)} stopped before the text was complete (${quote(reason, target)}).`
  if (reason === 'content_filter') return { code: 'CONTENT_FILTER', message: `${cause} Reword the prompt.` }
  return { code: 'SERVER', message: `${cause} ${RETRY}` }
}

export function endedEarly(target: Target): Failure {
  const message = `The stream from ${hostOf(target)} ended early, so the text is incomplete. ${RETRY}`
  return { code: 'STREAM_CLOSED', message }
}

export function malformed(target: Target, what: string): Failure {
  const message = `${hostOf(target)} sent ${what}. Check that baseUrl names a streaming completions API; it usually ends in /beta (DeepSeek) or /v1.`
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
