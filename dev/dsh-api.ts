import { randomUUID } from 'node:crypto'
import { until } from './until.ts'

/** Where a dsh listens. There is a login cookie from dsh 0.1.5 on. */
export interface DshAddress {
  url: string
  cookie?: string
}

export type DshApi = ReturnType<typeof dshApi>

type RpcInput = Record<string, unknown>
type RpcResult<Value> = { ok: true; value: Value } | { ok: false; error: { code: string; message: string } }
type ArgsOf = (input: RpcInput, rpcId: string) => object

/** An event of a session's log, with the members that are read here. */
interface SessionEvent {
  type: string
  data?: { turn?: number; reason?: unknown; message?: { content: { type: string; text?: string }[] } }
}
type EventRecords = { event: SessionEvent }[]

const asRequest: ArgsOf = (request) => ({ request })

/** From 0.1.5 on, the methods that took another name or shape. Any other `a.b` is `a/b`, and takes one `request`. */
const RENAMED: Record<string, [method: string, argsOf: ArgsOf]> = {
  'agentPreset.list': ['agentPresets/list', () => ({})],
  'agentPreset.select': ['agentPresets/select', ({ sessionId, agentPreset }) => ({ agentId: sessionId, agentPreset })],
  'goal.create': ['goals/create', ({ sessionId, ...request }) => ({ agentId: sessionId, request })],
  'session.list': ['session/list', (request) => ({ _request: request })],
  'session.prompt': ['session/prompt', (request, requestId) => ({ request: { ...request, requestId } })],
  'settings.update': ['settings/update', (args) => args],
  'skill.list': ['skills/list', asRequest],
}

/** Drives a running dsh through the HTTP API that its own page uses. Methods go by their names in dsh 0.1.0. */
export function dshApi({ url, cookie }: DshAddress, workspacePath?: string) {
  /** `fetch` of a path on dsh, logged in. */
  const request = (path: string, init?: RequestInit & { headers?: Record<string, string> }) =>
    fetch(url + path, { ...init, headers: { ...(cookie && { cookie }), ...init?.headers } })
  const post = (path: string, body: object) =>
    request(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) })

  async function rpc<Value = unknown>(
    name: string,
    input: RpcInput = {},
    rpcId: string = randomUUID(),
  ): Promise<Value> {
    // dsh 0.1.5 brought both the login and the renamed methods, so a cookie means that it has them.
    const [renamed, argsOf] = RENAMED[name] ?? [name.replace('.', '/'), asRequest]
    const [method, payload] = cookie ? [renamed, { args: argsOf(input, rpcId) }] : [name, input]
    const response = await post(`/api/${method}`, { type: 'client-request', rpcId, method, payload })
    const { result }: { result: RpcResult<Value> } = await response.json()
    if (!result.ok) throw Object.assign(new Error(`${method}: ${result.error.message}`), { code: result.error.code })
    return result.value
  }

  /** One of our routes: a GET, or a POST of `body`. Gives the `Response`. */
  const route = (path: string, body?: object) =>
    body ? post(`/api/promptlab/${path}`, body) : request(`/api/promptlab/${path}`)

  async function events(sessionId: string): Promise<SessionEvent[]> {
    const maxMessages = 100_000
    if (!cookie) {
      const history = await rpc<{ events: EventRecords }>('session.history', { sessionId, maxMessages })
      return history.events.map(({ event }) => event)
    }
    const page = (throughSeq: number) =>
      rpc<{ records: EventRecords }>('session.page', {
        address: { kind: 'session', sessionId },
        throughSeq,
        maxMessages,
      })
    // `throughSeq` must be the number of an event that exists. Asking for too much makes dsh name the last one.
    const refusal = await page(2 ** 40).catch((error: unknown) => error)
    const cursor = /past cursor (-?\d+)/.exec(String(refusal))?.[1]
    if (cursor === undefined) throw refusal
    return (await page(Number(cursor))).records.map(({ event }) => event)
  }
  const turnEnds = async (sessionId: string) => (await events(sessionId)).filter(({ type }) => type === 'turn/end')
  const prompt = (sessionId: string, text: string, rpcId?: string) =>
    rpc('session.prompt', { sessionId, mode: 'queue', content: [{ type: 'text', text }] }, rpcId)
  const workspace = async () =>
    (await rpc<{ workspace: { workspaceId: string } }>('workspace.create', { path: workspacePath })).workspace
      .workspaceId

  /** Waits for the end of turn number `turn`, and gives its reason, its events and its last answer. */
  async function turnEnd(sessionId: string, turn: number) {
    const own = await until(async () => {
      const found = (await events(sessionId)).filter(({ data }) => data?.turn === turn)
      return found.some(({ type }) => type === 'turn/end') && found
    }, `turn ${turn} to end`)
    const message = own.findLast(({ type }) => type === 'assistant/message')?.data?.message
    const text = message?.content.map((block) => (block.type === 'text' ? block.text : '')).join('')
    return { reason: own.findLast(({ type }) => type === 'turn/end')?.data?.reason, events: own, message, text }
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
    streamed: (sessionId: string, text: string) =>
      until(async () => (await (await route(`tape?sessionId=${sessionId}&hold=0`)).text()).includes(text), `"${text}"`),
    status: async (): Promise<unknown> => (await route('status')).json(),
    /** Dismisses the welcome notice of dsh 0.1.0 and 0.1.5. For later releases `onLoopback` does that. */
    skipWelcome: () => rpc('settings.update', { ns: 'ui-onboarding', patch: { welcomeNoticeVersion: '2026-08-13.1' } }),
    createSession: async (agentPreset?: string) =>
      (await rpc<{ sessionId: string }>('session.create', { workspaceId: await workspace(), agentPreset })).sessionId,
    /** Prompts an idle session and waits for that turn. */
    async turn(sessionId: string, text: string, rpcId?: string) {
      const turn = (await turnEnds(sessionId)).length + 1
      await prompt(sessionId, text, rpcId)
      return turnEnd(sessionId, turn)
    },
  }
}
