import { PLAYGROUND_ROUTE } from '../../core/ids.ts'
import { textOf, type Usage } from '../../core/log/index.ts'
import { isPrompt } from '../../core/log/messages.ts'
import type { RunRecord } from '../../core/request/playground/record.ts'
import { playgroundBody, type RunSpec } from '../../core/request/playground/run-spec.ts'
import { DEFAULT_SETTINGS } from '../../core/request/playground/settings.ts'
import type { Endpoints } from '../../harness/endpoints.ts'
import { type AdapterChunk, type Call, failedFinish } from '../../harness/llm.ts'
import type { PinnedRoute } from '../../harness/pinned-mode.ts'
import type { Sessions } from '../../harness/sessions.ts'
import { currentDraft, type Stores } from './current-draft.ts'
import { liveChanges, LiveRun, liveRuns, type Sample } from './live-run.ts'

/** dsh needs a model's name for every call, also for one whose endpoint has been removed. */
const NO_MODEL = 'none'

export interface Playground extends Stores {
  endpoints: Endpoints
}

/**
 * Fills in the endpoint's own model where the user named none, so that the run spec says what was used. The model stays
 * empty if the endpoint is no longer in the config.
 */
export function withModel(spec: RunSpec, endpoints: Endpoints): RunSpec {
  const { settings } = spec
  const endpoint = endpoints.list.find(({ name }) => name === settings.endpoint)
  return { ...spec, settings: { ...settings, model: settings.model.trim() || (endpoint?.model ?? '') } }
}

function totalUsage(samples: Sample[]): Usage | undefined {
  const usages = samples.flatMap(({ facts }) => facts.usage ?? [])
  const sum = (field: keyof (typeof usages)[number]) => usages.reduce((total, usage) => total + (usage[field] ?? 0), 0)
  if (usages.length === 0) return undefined
  return { inputTokens: sum('inputTokens'), outputTokens: sum('outputTokens'), cacheReadTokens: sum('cacheReadTokens') }
}

function* closingChunks(samples: Sample[], record: Omit<RunRecord, 'samples'>): Generator<AdapterChunk> {
  for (const [index, { table }] of samples.entries())
    yield { type: 'block-end', index, block: { type: 'text', text: table.text } }
  const usage = totalUsage(samples)
  if (usage) yield { type: 'usage', usage }
  const response: RunRecord = {
    ...record,
    samples: samples.map(({ facts, table }) => ({ facts, tokens: table.pack() })),
  }
  // The finish is `stop` even at max_tokens. After `max-tokens`, dsh's Chat advises sending "continue", and that word
  // would become the prompt.
  yield { type: 'finish', reason: { kind: 'stop' }, replayState: { response } }
}

export function playgroundRoute(playground: Playground, sessions: Sessions): PinnedRoute {
  const { endpoints, runSpecs } = playground

  /** A prompt that did not come from our editor has no run spec, so it runs with the session's saved settings. */
  async function specFor(sessionId: string, requestId: string | undefined): Promise<RunSpec> {
    const spec = await runSpecs.find(requestId)
    if (spec) return spec
    const settings = (await currentDraft(sessions, playground, sessionId)).draft?.settings ?? DEFAULT_SETTINGS
    return withModel({ settings, suffix: '', spans: [] }, endpoints)
  }

  async function* stream({ sessionId, messages, signal }: Call & { sessionId: string }): AsyncGenerator<AdapterChunk> {
    const message = messages.findLast(isPrompt)
    if (!message || message.content.some((block) => block.type !== 'text')) {
      return yield failedFinish({
        code: 'INVALID_REQUEST',
        message: 'Playground Mode completes text only. Send the prompt without attachments.',
      })
    }
    const requestId = message.source?.rpcId
    const spec = await specFor(sessionId, requestId)
    const target = await endpoints.target(spec.settings.endpoint)
    const run = new LiveRun(requestId, spec.settings.samples, () => liveChanges.emit(sessionId))
    liveRuns.set(sessionId, run)
    try {
      for (const index of run.samples.keys()) yield { type: 'block-start', index, blockType: 'text' }
      for await (const [index, text] of run.stream(target, playgroundBody(textOf(message.content), spec), signal)) {
        yield { type: 'text-delta', index, text }
      }
      if (signal?.aborted)
        return yield {
          type: 'finish',
          reason: { kind: 'aborted', failure: { code: 'ABORTED', message: 'The run was cancelled.' } },
        }
      // The turn fails only if every sample failed. dsh retries a failed turn whole, which would discard the samples
      // that finished.
      if (run.hasFailed) return yield failedFinish(run.samples[0].failure!)
      yield* closingChunks(run.samples, { format: 2, ticket: spec, host: new URL(target.baseUrl).host })
      // The record now holds the run spec. If its file cannot be removed, nothing is harmed.
      if (requestId) await runSpecs.remove(requestId).catch(() => {})
    } finally {
      liveRuns.delete(sessionId)
    }
  }

  return {
    id: PLAYGROUND_ROUTE,
    name: `Completions (${endpoints.list.map(({ host }) => host).join(', ')})`,
    stream,
    expectedModel: (requestId) => (runSpecs.modelOf(requestId) ?? endpoints.list[0].model) || NO_MODEL,
    async callConfig(sessionId, requestId) {
      const { model, maxTokens, temperature, stops } = (await specFor(sessionId, requestId)).settings
      return { model: model || NO_MODEL, maxTokens, temperature, ...(stops.length > 0 && { stop: stops }) }
    },
  }
}
