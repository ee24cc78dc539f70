import { nanoid } from 'nanoid'
import type { SessionLog } from '../core/log/index.ts'
import { type Context, requireService } from './context.ts'
import type { AdapterChunk } from './llm.ts'
import type { ServiceName } from './services.ts'

export interface ModelRoute {
  provider: string
  model: string
}

interface Agents {
  get(id: string): { model?: { current(): ModelRoute | undefined } } | undefined
}

interface ApiProxy {
  sessions: {
    models(request: {
      rpcId: string
      payload: { sessionId: string }
    }): Promise<{ result: { value?: { current: ModelRoute } } }>
  }
}

interface Llm {
  resolveModelInfo(provider: string, model: string): Promise<{ reasoning?: { efforts: readonly { id: string }[] } }>
  stream(call: object): AsyncIterable<AdapterChunk>
}

/** The model that the session's next turn would go to, which may have been picked since its last one. */
export async function selectedRoute(ctx: Context, log: SessionLog): Promise<ModelRoute | undefined> {
  const route = await selection(ctx, log)
  return route && { provider: route.provider, model: route.model }
}

async function selection(ctx: Context, log: SessionLog): Promise<ModelRoute | undefined> {
  const sessionId = log.header.id
  const agent = ctx.get<Agents>('agents')?.get(sessionId)
  // A dsh after 0.2.1-rc.2 has `agent.model`. That is from dsh's guides, and has not been run.
  if (agent?.model) return agent.model.current()

  // dsh 0.1.0 keeps the user's choice of model in memory only, and only its API reveals it.
  const api = ctx.get<ApiProxy>('apiProxy')?.sessions
  if (agent && api) return (await api.models({ rpcId: nanoid(), payload: { sessionId } })).result.value?.current

  const pick = log.entries.findLast((entry) => entry.kind === 'marker' && entry.type === 'model/selection')
  if (pick?.kind === 'marker') return { provider: String(pick.data.provider), model: String(pick.data.model) }
  return (
    log.requestHeader?.config ?? ctx.get<{ currentSelection(): ModelRoute }>('agentDefaultModel')?.currentSelection()
  )
}

/** The services that `askModel` needs. */
export const MODEL_SERVICES: ServiceName[] = ['llm']

export interface Question {
  system: string
  text: string
  maxTokens: number
  signal: AbortSignal
  /** Runs at the last moment before the call, and stops it by throwing. */
  confirm(): void
}

/** One call outside any session, without reasoning where the model allows. dsh neither logs nor retries it. */
export async function askModel(
  ctx: Context,
  route: ModelRoute,
  { text, confirm, ...options }: Question,
): Promise<AsyncIterable<AdapterChunk>> {
  const llm = requireService<Llm>(ctx, 'llm')
  const { reasoning } = await llm.resolveModelInfo(route.provider, route.model)
  const off = reasoning?.efforts.find(({ id }) => id === 'off' || id === 'none')
  const message = { id: nanoid(), role: 'user', content: [{ type: 'text', text }], source: { kind: 'user' } }
  confirm()
  return llm.stream({ ...route, ...options, ...(off && { reasoningEffort: off.id }), messages: [message] })
}
