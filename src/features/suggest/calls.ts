import type { NoSuggestionReason, SuggestReply, SuggestRequest } from './routes.ts'
import { none } from './suggest-once.ts'

type Suggest = (request: SuggestRequest, call: AbortController) => Promise<SuggestReply>

/** A session's latest call. `shared` is the reply to the automatic one, which every page gets. */
interface Latest {
  call?: AbortController
  shared?: Promise<SuggestReply>
}

const retire = (call?: AbortController) => call?.abort('retired' satisfies NoSuggestionReason)

/** Allows one call a session at a time, and one automatic call for each turn that this process saw completed. */
export function createCalls(suggest: Suggest) {
  const latest = new Map<string, Latest>()

  function start(request: SuggestRequest) {
    retire(latest.get(request.sessionId)?.call)
    const call = new AbortController()
    return { call, reply: suggest(request, call) }
  }

  return {
    turnStarted(sessionId: string): void {
      retire(latest.get(sessionId)?.call)
      latest.delete(sessionId)
    },

    turnCompleted(sessionId: string): void {
      latest.set(sessionId, { call: latest.get(sessionId)?.call })
    },

    /**
     * The automatic call goes on when the page that asked leaves, since another page may be waiting for the same reply.
     */
    async automatic(request: SuggestRequest): Promise<SuggestReply> {
      const state = latest.get(request.sessionId)
      if (!state) return none('not-due')
      if (state.shared) return state.shared
      const { call, reply } = start(request)
      latest.set(request.sessionId, { call, shared: reply })
      return reply
    },

    async explicit(request: SuggestRequest, left: AbortSignal): Promise<SuggestReply> {
      const { call, reply } = start(request)
      latest.set(request.sessionId, { call, shared: Promise.resolve(none('not-due')) })
      const abandon = () => retire(call)
      left.addEventListener('abort', abandon)
      // After the reply, the page's leaving no longer aborts the call, which reads on to get its token usage.
      return reply.finally(() => left.removeEventListener('abort', abandon))
    },

    retireAll(): void {
      for (const { call } of latest.values()) retire(call)
      latest.clear()
    },
  }
}
