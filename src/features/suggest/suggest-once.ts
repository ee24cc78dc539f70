import type { SuggestConfig } from '../../config.ts'
import type { SessionLog } from '../../core/log/index.ts'
import type { Hosts } from '../../harness/hosts.ts'
import { askModel, selectedRoute } from '../../harness/models.ts'
import { readSession } from '../../harness/read-session.ts'
import type { Scope } from '../../harness/scope.ts'
import { archivedSessionIds } from '../../harness/session-list.ts'
import type { Authors } from './authors.ts'
import { proposedDraft } from './candidate.ts'
import { buildContext, contextMasker, earlierSessions, type Sources } from './context.ts'
import { isConversation, quotedTurnsOf } from './digest.ts'
import { generate } from './generate.ts'
import type { History } from './history.ts'
import { SYSTEM_INSTRUCTION } from './prompt.ts'
import type { Metric, NoSuggestionReason, Preferences, SuggestReply, SuggestRequest } from './routes.ts'
import { byteLength, jsonBytes } from './sizes.ts'

export const none = (reason: NoSuggestionReason): SuggestReply => ({ kind: 'none', reason })

interface Services {
  scope: Scope
  config: SuggestConfig
  preferences: Preferences
  history: History
  hosts: Hosts
  authors: Authors
  record(metric: Metric): void
}

/** What a request to `host` may draw on. */
async function gather(
  { config, preferences, history, hosts, authors }: Services,
  request: SuggestRequest,
  log: SessionLog,
  host: string | undefined,
): Promise<Sources> {
  const { sessionId, outcomes } = request
  const earlier = await history.digests((all) => earlierSessions(all, sessionId, host, config.maxHistorySessions))
  const judged = earlier
    .map((digest) => digest.sessionId)
    .filter((id) => outcomes.some((each) => each.sessionId === id))
  const recipient = await authors.recipient(host, [sessionId, ...judged])
  const quotedTurns = quotedTurnsOf(log, await hosts.servedBy(log))
  return { request, recipient, quotedTurns, earlier, forgottenAt: preferences.forgottenAt }
}

/**
 * Makes one suggestion, with at most one model call. If `call` is aborted, its reason is the `NoSuggestionReason` to
 * reply with.
 */
export async function suggestOnce(
  services: Services,
  request: SuggestRequest,
  call: AbortController,
): Promise<SuggestReply> {
  const { scope, config, hosts, authors, record } = services
  const { ctx, sessions } = scope
  const [at, started] = [Date.now(), performance.now()]
  const { sessionId, trigger } = request
  const log = await readSession(sessions, sessionId)
  if (!isConversation(log) || archivedSessionIds(ctx).has(sessionId)) return none('excluded')

  const named = config.provider && config.model ? { provider: config.provider, model: config.model } : undefined
  const route = named ?? (await selectedRoute(ctx, log))
  if (!route) return none('no-model')
  const { provider } = route
  const host = hosts.current(provider)
  const sources = await gather(services, request, log, host)
  const masker = contextMasker(sources)
  const context = buildContext(sources, config, masker)
  if (context) await hosts.record(sessionId, { provider, host: host ?? null })
  const { signal } = call
  if (signal.aborted) return none(signal.reason)
  if (!context) return none('no-context')

  /** The context was chosen for `host`, and the provider may have been pointed elsewhere since. */
  function confirm(): void {
    if (hosts.current(provider) !== host) call.abort('retired' satisfies NoSuggestionReason)
    signal.throwIfAborted()
  }
  const text = JSON.stringify(context)
  const question = { system: SYSTEM_INSTRUCTION, text, maxTokens: config.maxOutputTokens, signal, confirm }

  const reply = Promise.withResolvers<SuggestReply>()
  const timer = setTimeout(() => call.abort('timeout' satisfies NoSuggestionReason), config.timeoutMs)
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
  const answer = await reply.promise
  if (answer.kind === 'suggestion') authors.remember(host, answer.suggestion.text)
  return answer
}
