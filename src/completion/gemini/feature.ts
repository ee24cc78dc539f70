import { type CompletionConfig, DEFAULT_ENDPOINT } from '../../config.ts'
import type { Feature } from '../../harness/feature.ts'
import { addPinnedMode, PINNED_MODE_SERVICES } from '../../harness/pinned-mode.ts'
import { countStepPrompts } from '../../harness/steps.ts'
import { streamCompletion } from '../endpoint/stream.ts'
import { GEMINI_ROUTE } from '../ids.ts'
import { parseStops } from '../stops.ts'
import { type EndpointInfo, openEndpoints } from '../targets.ts'
import { geminiMode } from './mode.ts'
import { estimateTokens } from './prompt.ts'
import { configuredTemplate } from './template.ts'
import { type GeminiSettings, streamTurn } from './turn.ts'

function settingsOf(config: CompletionConfig): GeminiSettings {
  const { model, contextWindow, geminiMaxTokens: maxTokens, geminiEcho: echo, geminiReasoning: foldThought } = config
  const template = configuredTemplate(config)
  const fixedTokens = Math.ceil(estimateTokens(template.prefix + template.postfix))
  // Otherwise every round would be dropped, and the model would forget each turn without a sign.
  if (fixedTokens + maxTokens >= contextWindow) {
    throw new Error(
      `completion.contextWindow (${contextWindow}) leaves no room for a conversation beside the prefix (about ${fixedTokens} tokens) and geminiMaxTokens (${maxTokens}). Lower geminiMaxTokens, or set a shorter geminiPrefix.`,
    )
  }
  return { ...template, model, maxTokens, stops: parseStops(config.geminiStops), contextWindow, echo, foldThought }
}

export const gemini: Feature = {
  needs: PINNED_MODE_SERVICES,
  async mount(scope): Promise<EndpointInfo> {
    const config = scope.config('completion')
    const settings = settingsOf(config)
    const { model, maxTokens, stops, contextWindow } = settings
    const endpoints = openEndpoints(scope.ctx, config)
    const [endpoint] = endpoints.list
    const promptsInStep = countStepPrompts(scope.ctx)

    await addPinnedMode(scope, geminiMode, {
      id: GEMINI_ROUTE,
      name: `Gemini Mode (${endpoint.host})`,
      contextWindow,
      expectedModel: () => model,
      callConfig: async () => ({ model, maxTokens, ...(stops.length > 0 && { stop: stops }) }),
      async *stream({ sessionId, messages, signal = new AbortController().signal }) {
        const target = await endpoints.target(DEFAULT_ENDPOINT)
        const questions = promptsInStep(sessionId)
        yield* streamTurn({ messages, questions, complete: (body) => streamCompletion(target, body, signal) }, settings)
      },
    })
    return endpoint
  },
}
