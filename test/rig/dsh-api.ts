import { randomUUID } from 'node:crypto'
import { until } from './until.ts'

/** Drives a running dsh through the HTTP API that its own page uses. */
export function dshApi(getUrl, workspacePath, cookie) {
  const headers = { 'content-type': 'application/json', ...(cookie && { cookie }) }

  async function rpc(method, payload = {}, rpcId = randomUUID()) {
    const body = JSON.stringify({ type: 'client-request', rpcId, method, payload })
    const response = await fetch(`${getUrl()}/api/${method}`, { method: 'POST', headers, body })
    const { result } = await response.json()
    if (!result.ok) throw Object.assign(new Error(`${method}: ${result.error.message}`), { code: result.error.code })
    return result.value
  }

  /** One of our routes: a GET, or a POST of `body`. Gives the `Response`. */
  const route = (path, body) =>
    fetch(`${getUrl()}/api/promptlab/${path}`, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) })

  const events = async (sessionId) =>
    (await rpc('session.history', { sessionId, maxMessages: 100_000 })).events.map(({ event }) => event)
  const turnEnds = async (sessionId) => (await events(sessionId)).filter(({ type }) => type === 'turn/end')
  const prompt = (sessionId, text, rpcId) =>
    rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] }, rpcId)
  const workspace = async () => (await rpc('workspace.create', { path: workspacePath })).workspace.workspaceId

  /** Waits for the end of turn number `turn`, and gives its reason, its events and its last answer. */
  async function turnEnd(sessionId, turn) {
    const own = await until(async () => {
      const found = (await events(sessionId)).filter(({ data }) => data?.turn === turn)
      return found.some(({ type }) => type === 'turn/end') && found
    }, `turn ${turn} to end`)
    const message = own.findLast(({ type }) => type === 'assistant/message')?.data.message
    const text = message?.content.map((block) => (block.type === 'text' ? block.text : '')).join('')
    return { reason: own.findLast(({ type }) => type === 'turn/end').data.reason, events: own, message, text }
  }

  return {
    rpc,
    route,
    events,
    prompt,
    turnEnd,
    workspace,
    status: async () => (await route('status')).json(),
    skipWelcome: () => rpc('settings.update', { ns: 'ui-onboarding', patch: { welcomeNoticeVersion: '2026-08-13.1' } }),
    createSession: async (agentPreset) =>
      (await rpc('session.create', { workspaceId: await workspace(), agentPreset })).sessionId,
    /** Prompts an idle session and waits for that turn. */
    async turn(sessionId, text, rpcId) {
      const turn = (await turnEnds(sessionId)).length + 1
      await prompt(sessionId, text, rpcId)
      return turnEnd(sessionId, turn)
    },
  }
}
