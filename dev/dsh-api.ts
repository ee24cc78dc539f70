import { randomUUID } from 'node:crypto'
import { until } from './until.ts'

const asRequest = (request) => ({ request })

/** From 0.1.5 on, the methods that took another name or shape. Any other `a.b` is `a/b`, and takes one `request`. */
const RENAMED = {
  'agentPreset.list': ['agentPresets/list', () => ({})],
  'agentPreset.select': ['agentPresets/select', ({ sessionId, agentPreset }) => ({ agentId: sessionId, agentPreset })],
  'goal.create': ['goals/create', ({ sessionId, ...request }) => ({ agentId: sessionId, request })],
  'session.list': ['session/list', (request) => ({ _request: request })],
  'session.prompt': ['session/prompt', (request, requestId) => ({ request: { ...request, requestId } })],
  'settings.update': ['settings/update', (args) => args],
  'skill.list': ['skills/list', asRequest],
}

/** Drives a running dsh through the HTTP API that its own page uses. Methods go by their names in dsh 0.1.0. */
export function dshApi({ url, cookie }, workspacePath) {
  /** `fetch` of a path on dsh, logged in. */
  const request = (path, init) =>
    fetch(url + path, { ...init, headers: { ...(cookie && { cookie }), ...init?.headers } })
  const post = (path, body) =>
    request(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })

  async function rpc(name, input = {}, rpcId = randomUUID()) {
    // The login and the newer API came together.
    const [renamed, argsOf] = RENAMED[name] ?? [name.replace('.', '/'), asRequest]
    const [method, payload] = cookie ? [renamed, { args: argsOf(input, rpcId) }] : [name, input]
    const { result } = await (await post(`/api/${method}`, { type: 'client-request', rpcId, method, payload })).json()
    if (!result.ok) throw Object.assign(new Error(`${method}: ${result.error.message}`), { code: result.error.code })
    return result.value
  }

  /** One of our routes: a GET, or a POST of `body`. Gives the `Response`. */
  const route = (path, body) => (body ? post : request)(`/api/promptlab/${path}`, body)

  async function events(sessionId) {
    const maxMessages = 100_000
    if (!cookie) return (await rpc('session.history', { sessionId, maxMessages })).events.map(({ event }) => event)
    const page = (throughSeq) =>
      rpc('session.page', { address: { kind: 'session', sessionId }, throughSeq, maxMessages })
    // A page must end at an event that exists, and dsh names the last one when it refuses.
    const refusal = await page(2 ** 40).catch((error) => error)
    const cursor = /past cursor (-?\d+)/.exec(refusal.message)?.[1]
    if (cursor === undefined) throw refusal
    return (await page(Number(cursor))).records.map(({ event }) => event)
  }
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
    request,
    rpc,
    route,
    events,
    prompt,
    turnEnd,
    workspace,
    workspacePath,
    /** Waits until dsh has received `text` from the model. From 0.1.5 on its log says so only when the call ends. */
    streamed: (sessionId, text) =>
      until(async () => (await (await route(`tape?sessionId=${sessionId}&hold=0`)).text()).includes(text), `"${text}"`),
    status: async () => (await route('status')).json(),
    /** Up to dsh 0.1.5. */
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
