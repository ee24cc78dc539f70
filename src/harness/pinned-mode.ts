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
  /**
   * The model that `callConfig` is going to name. dsh 0.2.1 and later fix it before anything can be awaited, so there
   * `call.model` and the log hold this answer; without one they hold the session's last model, else the route's id.
   */
  expectedModel?(requestId: string | undefined): string | undefined
  /** Gets a session's own turns only. */
  stream(call: Call & { sessionId: string }): AsyncIterable<Chunk>
}

interface Pin {
  /** The route, which from now on has its adapter. */
  open(): PinnedRoute
}

interface Llm {
  listProviders(): { id: string; name: string }[]
  registerAdapter(routes: string[], adapter: object): Undo
}

type Selection = Pick<CallConfig, 'provider' | 'model'>

interface SelectingAgent extends Agent {
  /** From dsh 0.2.1 on. */
  model?: { current(): Selection | undefined; select(selection: Selection): void }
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
    open() {
      register()
      return route
    },
  }
  ctx.on('llm/adapters-updated', () => failOnError(assertRouteIsFree))
  await addMode(scope, mode, pin)
  ctx.on('agent/created', ({ agent }: { agent: Agent }) => registerFor(agent))
  requireService<{ list(): Agent[] }>(ctx, 'agents').list().forEach(registerFor)
}

/** Sends the mode's sessions to its route. This lives in the preset's row, so it holds while the host row is off. */
export function pinRoute(ctx: Context, mode: Mode): void {
  const requestIds = new WeakMap<Agent, string | undefined>()
  const openRoute = () => modeRuntime<Pin>(ctx, mode).open()

  /** dsh reads the selection right after the event that calls this, so nothing here may wait. */
  function selectRoute(agent: SelectingAgent): void {
    if (!agent.model?.select) return
    try {
      const route = openRoute()
      const last = agent.model.current()
      const lastModel = last?.provider === route.id ? last.model : route.id
      agent.model.select({ provider: route.id, model: route.expectedModel?.(requestIds.get(agent)) ?? lastModel })
    } catch {
      // The `agent/request` listener meets the same fault, and there it fails the turn with its message.
    }
  }

  ctx.on('agent/status', ({ agent, status }: { agent: SelectingAgent; status: string }) => {
    if (status === 'running') selectRoute(agent)
  })

  // A queued turn starts without a status event, and the user may have picked another model meanwhile.
  ctx.on('agent/inbox/claimed', ({ agent, message }: { agent: SelectingAgent; message: CallMessage }) => {
    if (isHuman(message)) requestIds.set(agent, message.source?.rpcId)
    selectRoute(agent)
  })

  ctx.on(
    'agent/request',
    async ({ agent }: { agent: SelectingAgent }, next: () => Promise<CallConfig>): Promise<CallConfig> => {
      const proposed = await next()
      const route = openRoute()
      // Nothing of the proposal is kept: its effort, stops and limit belong to another model or an earlier step.
      const pinned = { provider: route.id, ...(await route.callConfig(agent.id, requestIds.get(agent))) }
      // Where dsh has `select`, it fails a turn whose provider or model changes here. For the provider that is wanted.
      return agent.model?.select ? { ...pinned, model: proposed.model } : pinned
    },
    // Outermost, or dsh's own model selection would have the last word.
    { prepend: true },
  )
}
