// Mirrors llm/llm/src/{index,adapter-failure}.ts. Like upstream, it calls adapter methods without asking if they exist.
import { late } from './generation.ts'
import { LlmError, Service, deepFreeze } from './installed.ts'

export class Llm extends Service {
  routes = new Map()

  constructor(ctx) {
    super(ctx, 'llm')
  }

  registerAdapter(providers, adapter) {
    return this.ctx.effect(() => {
      for (const provider of providers) {
        if (this.routes.has(provider)) {
          throw new LlmError(`an adapter for provider "${provider}" is already registered`, 'DUPLICATE_ADAPTER')
        }
        const info = adapter.providerInfo(provider)
        if (info.id !== provider || !info.name) throw new LlmError('invalid provider metadata', 'INVALID_ADAPTER')
        this.routes.set(provider, { adapter, info, retryPolicy: adapter.providerRetryPolicy(provider) })
      }
      this.ctx.emit('llm/adapters-updated')
      return () => providers.forEach((provider) => this.routes.delete(provider))
    })
  }

  route(provider) {
    const route = this.routes.get(provider)
    if (!route) throw new LlmError(`no adapter registered for provider "${provider}"`, 'NO_ADAPTER')
    return route
  }

  listProviders() {
    return [...this.routes.values()].map(({ info }) => info)
  }

  listConfigurableProviders() {
    return [{ provider: 'deepseek-official', displayName: 'DeepSeek', settingsNs: 'llm-deepseek', settingsPath: [] }]
  }

  async listModels(provider) {
    return this.route(provider).adapter.listModels(provider)
  }

  async resolveModelInfo(provider, model, signal) {
    return checkedModel({ provider, model }, await this.route(provider).adapter.resolveModel(provider, model, signal))
  }

  async prepareCall(proposal, signal) {
    const { provider, model } = proposal
    const { adapter, retryPolicy } = this.route(provider)
    const call = await adapter.prepareCall(provider, model, signal)
    const info = checkedModel(proposal, call.model)
    const defaults = defaultsFor(proposal, info)
    // Upstream asks these from elsewhere: the token meter, and guide v0.2.2-rc.3/llm-route-credential.
    adapter.imageRequestPricing(provider, model)
    if (late) adapter.routeCredential(provider)
    const dispatch = (options) => call.stream(this.withOwnReplayOnly({ ...options, ...defaults }, adapter))
    return {
      config: deepFreeze(structuredClone({ ...proposal, ...defaults })),
      adapterDefaults: Object.fromEntries(Object.keys(defaults).map((key) => [key, true])),
      context: info.context,
      systemPromptUpdate: info.systemPromptUpdate,
      retryPolicy,
      dispatch,
    }
  }

  stream(options, prepared) {
    return this.ctx.waterfall(this, 'llm/stream', options, () => this.failuresAsChunks(options, prepared))
  }

  async *failuresAsChunks(options, prepared) {
    try {
      const { provider, model, reasoningEffort, maxTokens, signal } = options
      prepared ??= await this.prepareCall({ provider, model, reasoningEffort, maxTokens }, signal)
      yield* prepared.dispatch(options)
    } catch (error) {
      const coded = error.failure !== undefined && error.failure.code === error.code
      const failure = coded ? error.failure : { message: error.message ?? String(error), code: 'UNKNOWN' }
      yield { type: 'finish', reason: { kind: options.signal?.aborted ? 'aborted' : 'error', failure } }
    }
  }

  withOwnReplayOnly(options, adapter) {
    const messages = options.messages.map((message) => {
      if (message.role !== 'assistant' || this.routes.get(message.source.provider)?.adapter === adapter) return message
      const { replayState: _, ...source } = message.source
      return { ...message, source }
    })
    return Object.freeze({ ...options, messages: Object.freeze(messages) })
  }
}

function checkedModel({ provider, model }, info) {
  if (info.provider === provider && info.id === model && info.name) return info
  throw new LlmError(`adapter returned invalid metadata for "${provider}" model "${model}"`, 'INVALID_MODEL_INFO')
}

function defaultsFor({ provider, reasoningEffort, maxTokens }, { reasoning, defaultMaxTokens }) {
  if (reasoningEffort !== undefined && !reasoning?.efforts.some(({ id }) => id === reasoningEffort)) {
    throw new LlmError(`"${provider}" has no reasoning effort "${reasoningEffort}"`, 'UNSUPPORTED_REASONING_EFFORT')
  }
  return {
    ...(reasoningEffort === undefined && reasoning?.defaultEffort && { reasoningEffort: reasoning.defaultEffort }),
    ...(maxTokens === undefined && defaultMaxTokens && { maxTokens: defaultMaxTokens }),
  }
}
