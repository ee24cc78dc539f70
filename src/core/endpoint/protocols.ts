// Where a request of each HTTP protocol goes, and the headers that it needs.

export const PROTOCOLS = ['chat', 'messages', 'completion'] as const
export type Protocol = (typeof PROTOCOLS)[number]

/** Where dsh's DeepSeek route goes unless the user points it elsewhere. */
export const DEEPSEEK_URLS = { chat: 'https://api.deepseek.com', messages: 'https://api.deepseek.com/anthropic' }

const TOOL_CHANGES_BETA = 'mid-conversation-tool-changes-2026-07-01'

/** What follows `baseUrl` in a request's address. */
export function protocolPath(protocol: Protocol, baseUrl = ''): string {
  const messages = /\/v1\/*$/.test(baseUrl) ? '/messages' : '/v1/messages'
  return { chat: '/chat/completions', messages, completion: '/completions' }[protocol]
}

/** The headers of a Messages request, apart from its key. */
export function messagesHeaders(body: object): Record<string, string> {
  const addsTools = JSON.stringify(body).includes('"type":"tool_addition"')
  return { 'anthropic-version': '2023-06-01', ...(addsTools && { 'anthropic-beta': TOOL_CHANGES_BETA }) }
}
