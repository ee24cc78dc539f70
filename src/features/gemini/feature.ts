import { type CompletionConfig, DEFAULT_ENDPOINT } from '../../config.ts'
import { parseStops } from '../../core/endpoint/stops.ts'
import { streamCompletion } from '../../core/endpoint/stream.ts'
import type { EndpointInfo } from '../../core/endpoint/target.ts'
import { GEMINI_ROUTE } from '../../core/ids.ts'
import { type Template, tokensAtMost } from '../../core/request/gemini/prompt.ts'
import { configuredTemplate } from '../../core/request/gemini/template.ts'
import { openEndpoints } from '../../harness/endpoints.ts'
import type { Feature } from '../../harness/feature.ts'
import { HTTP_SERVICES, serve } from '../../harness/http.ts'
import { addPinnedMode, PINNED_MODE_SERVICES } from '../../harness/pinned-mode.ts'
import { readSession } from '../../harness/read-session.ts'
import type { Scope } from '../../harness/scope.ts'
import { countStepPrompts } from '../../harness/steps.ts'
import { isRunning } from '../../harness/turns.ts'
import { chatNotes } from './chat-notes.ts'
import { geminiMode } from './mode.ts'
import { geminiNotesRoute } from './routes.ts'
import { type GeminiSettings, type GeminiTurn, type Shortening, streamTurn } from './turn.ts'

/**
 * How far each session's latest attempt had to shorten its prompt. The log holds that only once an answer completes.
 */
const shortenings = new Map<string, Shortening>()

function settingsOf(config: CompletionConfig): GeminiSettings {
  const { model, contextWindow, geminiMaxTokens: maxTokens, geminiEcho: echo, geminiReasoning: foldThought } = config
  const template = configuredTemplate(config)
  const fixedTokens = Math.ceil(tokensAtMost(template.prefix + template.postfix))
  // Otherwise every round would be dropped, and the model would forget each turn without a sign.
  if (fixedTokens + maxTokens >= contextWindow) {
    throw new Error(
      `completion.contextWindow (${contextWindow}) leaves no room for a conversation beside the prefix (about ${fixedTokens} tokens) and geminiMaxTokens (${maxTokens}). Lower geminiMaxTokens, or set a shorter geminiPrefix.`,
    )
  }
  return { ...template, model, maxTokens, stops: parseStops(config.geminiStops), contextWindow, echo, foldThought }
}

/**
 * Serves the notes whenever dsh has HTTP. That is not among the feature's `needs`, so the mode also works without a web
 * page.
 */
function serveNotes({ ctx, sessions }: Scope, template: Template): void {
  ctx.inject(HTTP_SERVICES, (web) =>
    serve(web, geminiNotesRoute, async ({ sessionId }) => {
      const log = await readSession(sessions, sessionId)
      const now = isRunning(ctx, sessionId) ? Date.now() : undefined
      return chatNotes(log, { template, now, shortening: shortenings.get(sessionId) })
    }),
  )
}

export const gemini: Feature = {
  needs: PINNED_MODE_SERVICES,
  mode: geminiMode,
  async mount(scope): Promise<EndpointInfo> {
    const config = scope.config('completion')
    const settings = settingsOf(config)
    const { model, maxTokens, stops, contextWindow } = settings
    const endpoints = openEndpoints(scope.ctx, config)
    const [endpoint] = endpoints.list
    const promptsInStep = countStepPrompts(scope.ctx)
    serveNotes(scope, settings)

    await addPinnedMode(scope, geminiMode, {
      id: GEMINI_ROUTE,
      name: `Gemini Mode (${endpoint.host})`,
      contextWindow,
      expectedModel: () => model,
      callConfig: async () => ({ model, maxTokens, ...(stops.length > 0 && { stop: stops }) }),
      async *stream({ sessionId, messages, signal = new AbortController().signal }) {
        shortenings.delete(sessionId)
        const target = await endpoints.target(DEFAULT_ENDPOINT)
        const turn: GeminiTurn = {
          messages,
          questions: promptsInStep(sessionId),
          complete: (body) => streamCompletion(target, body, signal),
          onShortened: (shortening) => shortenings.set(sessionId, shortening),
        }
        yield* streamTurn(turn, settings)
      },
    })
    return endpoint
  },
}
