import { requireService, type Undo } from './context.ts'
import { type AdapterChunk, type Call, type CallConfig, failedFinish } from './llm.ts'
import { addMode, type Agent, type Mode, MODE_SERVICES, modeOfAgent, takenError } from './modes.ts'
import type { Scope } from './scope.ts'
import type { ServiceName } from './services.ts'

/** A provider route that serves one mode and is in no model picker. */
export interface PinnedRoute {
  id: string
  name: string
  contextWindow?: number
  /** What dsh logs as the call's settings. `requestId` is that of the prompt which started the turn. */
  callConfig(sessionId: string, requestId: string | undefined): Promise<Omit<CallConfig, 'provider'>>
  /**
   * The model that `callConfig` is going to name. A dsh with `agent.model` fixes it before anything can be awaited,
   * so there `call.model` and the log hold this answer; without one they hold the session's last model, else the route's id.
   */
  expectedModel?(requestId: string | undefined): string | undefined
  /** Gets a session's own turns only. */
  stream(call: Call & { sessionId: string }): AsyncIterable<AdapterChunk>
}

export interface Pin {
  /** The route, which from now on has its adapter. */
  open(): PinnedRoute
}

interface Llm {
  listProviders(): { id: string; name: string }[]
  registerAdapter(routes: string[], adapter: object): Undo
}

export const PINNED_MODE_SERVICES: ServiceName[] = [...MODE_SERVICES, 'llm', 'agents']

/** dsh calls adapter methods without checking that they exist, so every generation's are here. */
function adapterOf(route: PinnedRoute): object {
  const resolveModel = async (provider: string, id: string) => ({
    provider,
    id,
    name: id,
    ...(route.contextWindow && { context: { contextWindow: route.contextWindow } }),
  })
  async function* stream(call: Call): AsyncIterable<AdapterChunk> {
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
    // Read, not run: from dsh 0.2.2 on.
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
