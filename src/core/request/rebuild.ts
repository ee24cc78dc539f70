import type { Attempt, Message, SessionLog } from '../log/index.ts'
import { type Completion, completionOf } from './completion.ts'
import type { Template } from './gemini/prompt.ts'
import { chatBody } from './layouts/chat.ts'
import { messagesBody } from './layouts/messages.ts'
import { isDeepSeekRoute, type Layout, provenLayout } from './layouts/proven.ts'
import { readsUpdatesInHistory, withToolUpdates } from './layouts/tool-updates.ts'
import { type NeutralRequest, neutralRequest } from './neutral.ts'
import { completionParts, type Meaning, partsOf } from './parts.ts'

/** One rebuilt request. */
export interface RebuiltRequest extends Meaning {
  log: SessionLog
  attempt: Attempt
  /** The history that the next request starts from, and not one that was sent. */
  isNext: boolean
  request: NeutralRequest
  /** On our own routes. */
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

/** `replayState` is an adapter's own record. It can hold text in pieces, in which no secret could be found and masked. */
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
