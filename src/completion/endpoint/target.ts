import { CompletionError } from './failure.ts'

export interface Target {
  /** What comes before `/completions`. */
  baseUrl: string
  apiKey?: string
  /** The name of the credential that `apiKey` came from, for messages. */
  apiKeyRef?: string
  userAgent: string
  /** How long the endpoint may stay silent. */
  stallMs: number
}

const MAX_QUOTE = 400

export function completionsUrl(baseUrl: string): URL {
  const url = URL.parse(baseUrl)
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const message = 'The base URL must be an http or https address with no user name or password. Correct baseUrl.'
    throw new CompletionError({ code: 'INVALID_REQUEST', message })
  }
  url.pathname = url.pathname.replace(/\/*$/, '/completions')
  return url
}

export const keyName = ({ apiKeyRef }: Target): string => (apiKeyRef ? `the key in ${apiKeyRef}` : 'the API key')

export function requestHeaders(target: Target): Record<string, string> {
  const headers = { 'content-type': 'application/json', accept: 'text/event-stream', 'user-agent': target.userAgent }
  const key = target.apiKey?.trim()
  if (!key) return headers
  // Checked here because fetch would quote the whole header in its own error.
  if (/[^ -~]/.test(key)) {
    const message = `There is a line break or a non-ASCII character in ${keyName(target)}. Enter the key again.`
    throw new CompletionError({ code: 'INVALID_CREDENTIAL', message })
  }
  return { ...headers, authorization: `Bearer ${key}` }
}

/** An endpoint's own words as one short line, less any word that holds either end of the key, as masked echoes do. */
export function quote(words: string, { apiKey = '' }: Target): string {
  const key = apiKey.trim()
  const ends = key ? [key.slice(0, 6), key.slice(-4)] : []
  const line = (key ? words.replaceAll(key, '[key]') : words)
    .split(/[\s\p{Cc}]+/u, MAX_QUOTE)
    .map((word) => (ends.some((end) => word.includes(end)) ? '[key]' : word))
    .join(' ')
    .trim()
  return (line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE)}…` : line).toWellFormed()
}
