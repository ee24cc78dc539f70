import type { SuggestConfig } from '../config.ts'
import { archivedSessionIds } from '../harness/activity.ts'
import type { Scope } from '../harness/feature.ts'
import { askModel, selectedRoute } from '../harness/models.ts'
import { readSession } from '../harness/read-session.ts'
import { proposedDraft } from './candidate.ts'
import { buildContext, contextMasker, earlierSessions } from './context.ts'
import { exchangesOf, isConversation } from './digest.ts'
import { generate } from './generate.ts'
import type { History } from './history.ts'
import { SYSTEM_INSTRUCTION } from './prompt.ts'
import type { Failure, Metric, Preferences, SuggestReply, SuggestRequest } from './protocol.ts'
import { byteLength, jsonBytes } from './sizes.ts'

export const none = (reason: Failure): SuggestReply => ({ kind: 'none', reason })

interface Services {
  scope: Scope
  config: SuggestConfig
  preferences: Preferences
  history: History
  record(metric: Metric): void
}

/** Makes one suggestion, with at most one model call. The reason of `call`'s abort is the `Failure` to reply with. */
export async function suggestOnce(
  { scope: { ctx, sessions }, config, preferences, history, record }: Services,
  request: SuggestRequest,
  call: AbortController,
): Promise<SuggestReply> {
  const [at, started] = [Date.now(), performance.now()]
  const { sessionId, trigger } = request
  const log = await readSession(sessions, sessionId)
  if (!isConversation(log) || archivedSessionIds(ctx).has(sessionId)) return none('excluded')

  const named = config.provider && config.model ? { provider: config.provider, model: config.model } : undefined
  const route = named ?? (await selectedRoute(ctx, log))
  if (!route) return none('no-model')
  const { provider } = route
  const earlier = await history.digests((all) => earlierSessions(all, sessionId, provider, config.maxHistorySessions))
  const { signal } = call
  if (signal.aborted) return none(signal.reason)

  const { forgottenAt } = preferences
  const sources = { request, provider, exchanges: exchangesOf(log), earlier, forgottenAt }
  const masker = contextMasker(sources)
  const context = buildContext(sources, config, masker)
  if (!context) return none('no-context')
  const text = JSON.stringify(context)
  const question = { system: SYSTEM_INSTRUCTION, text, maxTokens: config.maxOutputTokens, signal }

  const reply = Promise.withResolvers<SuggestReply>()
  const timer = setTimeout(() => call.abort('timeout' satisfies Failure), config.timeoutMs)
  const generation = {
    start: () => askModel(ctx, route, question),
    validate: (candidate: string) => proposedDraft(candidate, request.draft, context, config.maxCandidateBytes, masker),
    elapsed: () => Math.round(10 * (performance.now() - started)) / 10,
    provider,
    signal,
  }
  generate(generation, reply.resolve)
    .then((measurement) => {
      clearTimeout(timer)
      const parts = Object.entries(context).map(([name, part]) => [name, jsonBytes(part)])
      const bytes = { system: byteLength(SYSTEM_INSTRUCTION), message: byteLength(text), ...Object.fromEntries(parts) }
      record({ at, trigger, route, bytes, ...measurement })
    })
    .catch(reply.reject)
  return reply.promise
}
