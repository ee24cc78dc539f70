import { CompletionError } from './failure.ts'

/** What a page may know of an endpoint. */
export interface EndpointInfo {
  name: string
  host: string
  model: string
}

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
const MIN_SECRET = 8

export function completionsUrl(baseUrl: string, path = '/completions'): URL {
  const url = URL.parse(baseUrl)
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const message = 'The base URL must be an http or https address with no user name or password. Correct baseUrl.'
    throw new CompletionError({ code: 'INVALID_REQUEST', message })
  }
  url.pathname = url.pathname.replace(/\/*$/, path)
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

/** Whether a word gives away part of the key: either end of it, or what a masked echo leaves beside its stars. */
function revealsKey(word: string, key: string): boolean {
  // A short key is not looked for inside words: local servers take dummy keys such as `x` or `none`, which many words
  // hold.
  const isInside = key.length >= MIN_SECRET && [key.slice(0, 6), key.slice(-4)].some((end) => word.includes(end))
  const parts = word.split(/[^\w-]+/).filter(Boolean)
  const isEcho = /\*\*|\.\.\.|…/.test(word) && parts.some((part) => key.startsWith(part) || key.endsWith(part))
  const isWhole = /^[\w-]+$/.test(key) ? parts.includes(key) : word.includes(key)
  return isInside || isEcho || isWhole
}

/** An endpoint's own words as one short line, less any word that gives away part of the key. */
export function quote(words: string, { apiKey = '' }: Target): string {
  const key = apiKey.trim()
  const line = (key.length >= MIN_SECRET ? words.replaceAll(key, '[key]') : words)
    .split(/[\s\p{Cc}]+/u, MAX_QUOTE)
    .map((word) => (key && revealsKey(word, key) ? '[key]' : word))
    .join(' ')
    .trim()
  return (line.length > MAX_QUOTE ? `${line.slice(0, MAX_QUOTE)}…` : line).toWellFormed()
}
