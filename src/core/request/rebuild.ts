// Rebuilds the request of an attempt from the session log, and gives its body in each wire layout.
import type { Attempt, Message, SessionLog } from '../log/index.ts'
import { type Completion, completionOf } from './completion.ts'
import type { Template } from './gemini/prompt.ts'
import { chatBody } from './layouts/chat.ts'
import { messagesBody } from './layouts/messages.ts'
import { isDeepSeekRoute, type Layout, provenLayout } from './layouts/proven.ts'
import { readsUpdatesInHistory, withToolUpdates } from './layouts/tool-updates.ts'
import { type NeutralRequest, neutralRequest } from './neutral.ts'
import { completionParts, type Meaning, partsOf } from './parts.ts'

/** An attempt's request, as far as the log holds it. */
export interface RebuiltRequest extends Meaning {
  log: SessionLog
  attempt: Attempt
  /** This is what the session's next request would start from, and not a request that was sent. */
  isNext: boolean
  request: NeutralRequest
  /** The raw body, for an attempt of Playground Mode or Gemini Mode. */
  completion?: Completion
}

export function rebuildRequest(log: SessionLog, attempt: Attempt, template: Template | undefined): RebuiltRequest {
  const request = neutralRequest(attempt)
  const isNext = attempt.attempt === 0
  const completion = isNext ? undefined : completionOf(attempt, template)
  const base = { log, attempt, isNext, request }
  if (!completion) return { ...base, parts: partsOf(withToolUpdates(request, log, attempt)), settings: request.config }
  return { ...base, completion, ...completionParts(completion) }
}

/** The layout in which the request was sent. */
export function usedLayout({ log, attempt, completion }: RebuiltRequest): { layout: Layout; isCertain: boolean } {
  if (completion) return { layout: 'completion', isCertain: true }
  if (!isDeepSeekRoute(attempt)) return { layout: 'neutral', isCertain: true }
  const layout = provenLayout(log, attempt)
  return { layout: layout ?? 'messages', isCertain: layout !== undefined }
}

/** The layouts that a request can be given in. */
export const layoutsOf = ({ completion }: RebuiltRequest): Layout[] =>
  completion ? ['neutral', 'chat', 'messages', 'completion'] : ['neutral', 'chat', 'messages']

/**
 * Drops an adapter's private record from a message. It can hold text in pieces, in which the masker would miss a
 * secret.
 */
function withoutReplayState(message: Message): Message {
  const { replayState, ...source } = message.source
  return replayState ? { ...message, source } : message
}

export const neutralBody = ({ request }: RebuiltRequest): NeutralRequest => ({
  ...request,
  messages: request.messages.map(withoutReplayState),
})

/** `layout` is one of `layoutsOf(rebuilt)`. A member that is undefined was not sent. */
export function bodyOf(rebuilt: RebuiltRequest, layout: Layout): object {
  const { request, log, attempt } = rebuilt
  switch (layout) {
    case 'neutral':
      return neutralBody(rebuilt)
    case 'chat':
      return chatBody(request)
    case 'messages':
      return messagesBody(withToolUpdates(request, log, attempt), readsUpdatesInHistory(attempt))
    case 'completion':
      return rebuilt.completion!.body
  }
}
