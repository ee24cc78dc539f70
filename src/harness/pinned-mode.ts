import { errorMessage } from '../error-message.ts'
import { type Context, requireService, type Undo } from './context.ts'
import type { Scope } from './feature.ts'
import { type Call, type CallConfig, type CallMessage, type Chunk, failedFinish, isHuman } from './llm.ts'
import { addMode, type Agent, type Mode, modeOfAgent, modeRuntime, takenError } from './modes.ts'

/** A provider route that serves one mode and is in no model picker. */
export interface PinnedRoute {
  id: string
  name: string
  contextWindow?: number
  /** What dsh logs as the call's settings. `requestId` is that of the prompt which started the turn. */
  callConfig(sessionId: string, requestId: string | undefined): Promise<Omit<CallConfig, 'provider'>>
  /** Gets a session's own turns only. */
  stream(call: Call & { sessionId: string }): AsyncIterable<Chunk>
}

interface Pin {
  /** Also makes sure that the route has its adapter. */
  configFor(sessionId: string, requestId: string | undefined): Promise<CallConfig>
}

interface Llm {
  listProviders(): { id: string; name: string }[]
  registerAdapter(routes: string[], adapter: object): Undo
}

interface SelectingAgent extends Agent {
  model?: { select?(selection: { provider: string; model: string }): unknown }
}

export const PINNED_MODE_SERVICES = ['agentPresets', 'llm', 'agents']

/** dsh calls adapter methods without checking that they exist, so every generation's are here. */
function adapterOf(route: PinnedRoute): object {
  const resolveModel = async (provider: string, id: string) => ({
    provider,
    id,
    name: id,
    ...(route.contextWindow && { context: { contextWindow: route.contextWindow } }),
  })
  async function* stream(call: Call): AsyncIterable<Chunk> {
    const { sessionId } = call
    // Title requests follow the session's route. On a failure dsh keeps the first words as the title.
    if (call.purpose !== undefined || sessionId === undefined) {
      yield failedFinish({ code: 'INVALID_REQUEST', message: `"${route.id}" serves only the turns of its own mode.` })
    } else yield* route.stream({ ...call, sessionId })
  }
  return {
    providerInfo: (id: string) => ({ id, name: route.name }),
    providerRetryPolicy: () => undefined,
    // A listed model could be picked, and dsh saves a pick as the default of the whole deployment.
    listModels: async () => [],
    resolveModel,
    prepareCall: async (provider: string, id: string) => ({ model: await resolveModel(provider, id), stream }),
    imageRequestPricing: () => undefined,
    routeCredential: () => undefined,
    stream,
  }
}

/** Offers a mode whose every turn goes to `route`. The mode's `mountRow` must call `pinRoute`. */
export async function addPinnedMode(scope: Scope, mode: Mode, route: PinnedRoute): Promise<void> {
  const { ctx } = scope
  const llm = requireService<Llm>(ctx, 'llm')
  let isRegistered = false

  function assertRouteIsFree(): void {
    const holder = isRegistered ? undefined : llm.listProviders().find(({ id }) => id === route.id)
    if (holder) throw takenError(mode, `the route "${route.id}"`, holder.name)
  }

  // On first need, because any adapter at boot hides dsh's "Add an API key" dialog from a new user.
  function register(): void {
    if (isRegistered) return
    assertRouteIsFree()
    isRegistered = true
    ctx.effect(() => llm.registerAdapter([route.id], adapterOf(route)))
  }

  const failOnError = (action: () => void): void => {
    try {
      action()
    } catch (error) {
      scope.fail(error)
    }
  }
  // dsh refuses a prompt when the session's last route has no adapter.
  const registerFor = (agent: Agent): void => failOnError(() => modeOfAgent(ctx, agent) === mode.id && register())

  assertRouteIsFree()
  const pin: Pin = {
    configFor: async (sessionId, requestId) => {
      register()
      return { provider: route.id, ...(await route.callConfig(sessionId, requestId)) }
    },
  }
  await addMode(scope, mode, pin)
  ctx.on('llm/adapters-updated', () => failOnError(assertRouteIsFree))
  ctx.on('agent/created', ({ agent }: { agent: Agent }) => registerFor(agent))
  requireService<{ list(): Agent[] }>(ctx, 'agents').list().forEach(registerFor)
}

/** Sends the mode's sessions to its route. This lives in the preset's row, so it holds while the host row is off. */
export function pinRoute(ctx: Context, mode: Mode): void {
  const requestIds = new WeakMap<Agent, string | undefined>()
  const configFor = (agent: Agent) => modeRuntime<Pin>(ctx, mode).configFor(agent.id, requestIds.get(agent))

  ctx.on('agent/pre-step', ({ agent, messages }: { agent: Agent; messages: CallMessage[] }, next: () => unknown) => {
    const prompt = messages.findLast(isHuman)
    if (prompt) requestIds.set(agent, prompt.source?.rpcId)
    return next()
  })

  // From 0.2.1 on, the route has to be selected before the step; changing it in `agent/request` fails the turn.
  ctx.on('agent/status', ({ agent, status }: { agent: SelectingAgent; status: string }) => {
    if (status !== 'running' || !agent.model?.select) return
    configFor(agent)
      .then(({ provider, model }) => agent.model?.select?.({ provider, model }))
      .catch((error) => console.error(`dsh-promptlab: ${errorMessage(error)}`))
  })

  ctx.on(
    'agent/request',
    async ({ agent }: { agent: SelectingAgent }, next: () => Promise<CallConfig>): Promise<CallConfig> => {
      const proposed = await next()
      // Nothing of the proposal is kept: its effort, stops and limit belong to another model or an earlier step.
      const pinned = await configFor(agent)
      return agent.model?.select && proposed.provider === pinned.provider
        ? { ...pinned, model: proposed.model }
        : pinned
    },
    // Outermost, or dsh's own model selection would have the last word.
    { prepend: true },
  )
}
