// The preset row of Playground Mode and Gemini Mode, which sends their sessions to our own route. `pinned-mode.ts` serves it.
import { errorMessage } from '../core/error-message.ts'
import type { Message } from '../core/log/index.ts'
import { isPrompt } from '../core/log/messages.ts'
import { removeTools, replaceSystemPrompt } from './bare-request.ts'
import type { Context } from './context.ts'
import type { CallConfig } from './llm.ts'
import { type Agent, type Mode, modeRuntime, offMessage } from './modes.ts'
import type { Pin, PinnedRoute } from './pinned-mode.ts'
import { callOnlyForHumans, refuseCalls } from './steps.ts'

type Selection = Pick<CallConfig, 'provider' | 'model'>

interface SelectingAgent extends Agent {
  /**
   * A dsh after 0.2.1-rc.2 has this, and lets no hook change the model. That is from dsh's guides, and has not been
   * run.
   */
  model?: { current(): Selection | undefined; select(selection: Selection): void }
}

/**
 * Sends the mode's sessions to its route. This runs in the preset's row, so they reach no other model while the feature
 * is off.
 */
export function pinRoute(ctx: Context, mode: Mode, provider: string): void {
  const requestIds = new WeakMap<Agent, string | undefined>()
  /** Why a session's current call must not be sent. */
  const refusals = new WeakMap<Agent, string>()
  refuseCalls(ctx, (agent) => refusals.get(agent))

  function openRoute(): PinnedRoute {
    const pin = modeRuntime<Pin>(ctx, mode)
    if (!pin) throw new Error(offMessage(mode))
    return pin.open()
  }

  async function callConfig(agent: Agent): Promise<CallConfig> {
    refusals.delete(agent)
    try {
      return { provider, ...(await openRoute().callConfig(agent.id, requestIds.get(agent))) }
    } catch (error) {
      refusals.set(agent, errorMessage(error))
      return { provider, model: provider }
    }
  }

  /** dsh reads the selection right after the event that calls this, so nothing here may wait. */
  function selectRoute(agent: SelectingAgent): void {
    if (!agent.model) return
    const last = agent.model.current()
    let model = last?.provider === provider ? last.model : provider
    try {
      model = openRoute().expectedModel?.(requestIds.get(agent)) ?? model
    } catch {
      // `callConfig` meets the same fault, and there it fails the turn with its message.
    }
    agent.model.select({ provider, model })
  }

  ctx.on('agent/status', ({ agent, status }: { agent: SelectingAgent; status: string }) => {
    if (status === 'running') selectRoute(agent)
  })

  // A queued turn starts without a status event, and the user may have picked another model meanwhile.
  ctx.on('agent/inbox/claimed', ({ agent, message }: { agent: SelectingAgent; message: Message }) => {
    if (isPrompt(message)) requestIds.set(agent, message.source?.rpcId)
    selectRoute(agent)
  })

  ctx.on(
    'agent/request',
    async ({ agent }: { agent: SelectingAgent }, next: () => Promise<CallConfig>): Promise<CallConfig> => {
      const proposed = await next()
      // None of the config that dsh proposes is kept: its effort, stops and limit belong to another model or an earlier
      // step.
      const pinned = await callConfig(agent)
      // A dsh with `agent.model` fails a turn whose provider or model changes in this hook. So its model is kept. The
      // provider is still replaced, because a turn that is headed for another provider should fail.
      return agent.model ? { ...pinned, model: proposed.model } : pinned
    },
    // This hook must be the outermost, or dsh's own model selection would overwrite its answer.
    { prepend: true },
  )
}

/** The preset row of a mode that runs on the completions endpoint. */
export function mountRawModeRow(ctx: Context, mode: Mode, routeId: string): void {
  pinRoute(ctx, mode, routeId)
  callOnlyForHumans(ctx)
  // None of this would be sent, but dsh would log it, show it and count it as context.
  replaceSystemPrompt(ctx, () => '')
  removeTools(ctx)
}
