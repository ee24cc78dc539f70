import { DEEPSEEK_URLS, messagesHeaders, type Protocol, protocolPath } from '../endpoint/protocols.ts'
import { redact } from '../redact/index.ts'
import { printJson, requestAnswer } from './export.ts'
import { isDeepSeekRoute } from './layouts/proven.ts'
import { type RebuiltRequest, usedLayout } from './rebuild.ts'
import type { Selection } from './select.ts'

/** Where a curl command sends its request. Without a `baseUrl`, the command reads `$BASE_URL`. */
export interface Destination {
  baseUrl?: string
  /** The variable that holds the key, if the server takes one. */
  keyVariable?: string
}

export interface Destinations {
  /** The host that served the request, if that was recorded. */
  servedBy?: string
  /** Where dsh's own DeepSeek route is pointed now, if not at DeepSeek. */
  gatewayUrl?: string
  /** Where the endpoint of a raw completion is now. */
  completion?: Destination
}

const quote = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`

const UNKNOWN: Destination = { keyVariable: 'API_KEY' }

/** The command names only the host that served the request, and only a key that belongs to that host. */
function destinationOf(rebuilt: RebuiltRequest, layout: Protocol, destinations: Destinations): Destination {
  const { servedBy, gatewayUrl, completion } = destinations
  if (layout === 'completion') return completion ?? UNKNOWN
  if (!isDeepSeekRoute(rebuilt.attempt)) return UNKNOWN
  const gateway = URL.parse(gatewayUrl ?? DEEPSEEK_URLS.chat)
  // If dsh's DeepSeek route now points at another host, DEEPSEEK_API_KEY is that host's key and must not go to the old
  // one.
  const hasMoved = !gateway || gateway.origin !== servedBy
  if (hasMoved) return servedBy === DEEPSEEK_URLS.chat ? { ...UNKNOWN, baseUrl: DEEPSEEK_URLS[layout] } : UNKNOWN
  const keyVariable = 'DEEPSEEK_API_KEY'
  if (servedBy === DEEPSEEK_URLS.chat) return { baseUrl: DEEPSEEK_URLS[layout], keyVariable }
  const isUsable = layout === usedLayout(rebuilt).layout
  return { baseUrl: isUsable ? redact(gateway.origin + gateway.pathname) : undefined, keyVariable }
}

function addressOf(layout: Protocol, baseUrl: string | undefined): string {
  const root = baseUrl?.replace(/\/+$/, '')
  const path = protocolPath(layout, root)
  return root === undefined ? `"$BASE_URL${path}"` : quote(root + path)
}

function headersOf(layout: Protocol, keyVariable: string | undefined, body: object): string[] {
  const headers = ['Content-Type: application/json']
  if (keyVariable) headers.push(`${layout === 'messages' ? 'x-api-key:' : 'Authorization: Bearer'} $${keyVariable}`)
  const ofProtocol = Object.entries(layout === 'messages' ? messagesHeaders(body) : {})
  return [...headers, ...ofProtocol.map(([name, value]) => `${name}: ${value}`)]
}

/**
 * A POSIX shell command that sends the request again. The body is a quoted here-document, so the shell expands nothing
 * in it and no argument limit applies. No line of indented JSON can be the bare word that ends it.
 */
export function curlCommand(selection: Selection, masked: boolean, destinations: Destinations): string {
  const wanted = selection.layout === 'neutral' ? usedLayout(selection.rebuilt).layout : selection.layout
  const layout = wanted === 'neutral' ? 'chat' : wanted
  const { baseUrl, keyVariable } = destinationOf(selection.rebuilt, layout, destinations)
  const { body } = requestAnswer({ ...selection, layout }, masked)
  const lines = [
    `curl --no-buffer --globoff ${addressOf(layout, baseUrl)}`,
    ...headersOf(layout, keyVariable, body).map((header) => `-H "${header}"`),
    `--data-binary @- <<'JSON'`,
  ]
  return `${lines.join(' \\\n  ')}\n${printJson(body)}\nJSON\n`
}
