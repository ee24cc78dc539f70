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
   * The model that `callConfig` is going to name, for a dsh with `agent.model`, which fixes the model before anything
   * can be awaited. There, `call.model` and the log hold this answer. If it is undefined, they hold the session's last
   * model, or else the route's id.
   */
  expectedModel?(requestId: string | undefined): string | undefined
  /** Answers a turn. Other calls, such as the one for a title, are refused before they reach it. */
  stream(call: Call & { sessionId: string }): AsyncIterable<AdapterChunk>
}

export interface Pin {
  /** Gives the route, after registering its adapter with dsh if that has not been done yet. */
  open(): PinnedRoute
}

interface Llm {
  listProviders(): { id: string; name: string }[]
  registerAdapter(routes: string[], adapter: object): Undo
}

export const PINNED_MODE_SERVICES: ServiceName[] = [...MODE_SERVICES, 'llm', 'agents']

/** dsh calls an adapter's methods without checking that they exist, so this has the methods of every release. */
function adapterOf(route: PinnedRoute): object {
  const resolveModel = async (provider: string, id: string) => ({
    provider,
    id,
    name: id,
    ...(route.contextWindow && { context: { contextWindow: route.contextWindow } }),
  })
  async function* stream(call: Call): AsyncIterable<AdapterChunk> {
    const { sessionId } = call
    // dsh asks the session's route for a title too. When that call fails, dsh uses the prompt's first words.
    if (call.purpose !== undefined || sessionId === undefined) {
      yield failedFinish({ code: 'INVALID_REQUEST', message: `"${route.id}" serves only the turns of its own mode.` })
    } else yield* route.stream({ ...call, sessionId })
  }
  return {
    providerInfo: (id: string) => ({ id, name: route.name }),
    providerRetryPolicy: () => undefined,
    // No model is listed: the user could pick it, and dsh would save the pick as the default for all new sessions.
    listModels: async () => [],
    resolveModel,
    prepareCall: async (provider: string, id: string) => ({ model: await resolveModel(provider, id), stream }),
    imageRequestPricing: () => undefined,
    // dsh 0.2.2 calls this. That is from dsh's guides, and has not been run.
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

  // The adapter is registered only when a session needs it, because any adapter at boot hides dsh's "Add an API key"
  // dialog from a new user.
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
