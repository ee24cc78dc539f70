import type { AttemptNumbers } from '../../../src/core/request/attempts.ts'
import { viewRoute } from '../../../src/features/preview/routes.ts'
import { call } from '../../api/transport.ts'
import { showInChat } from '../../harness/show-in-chat.ts'

/** Chat knows a tool call only by its id, so that is asked for first. Without it, the step's text or turn is shown. */
export async function openInChat({
  sessionId,
  turn,
  step,
  attempt,
}: AttemptNumbers & { sessionId: string }): Promise<void> {
  const place = { turn: String(turn), step: String(step), attempt: String(attempt) }
  const answer = await call(viewRoute, { sessionId, ...place, tab: 'answer', from: '0' }).catch(() => undefined)
  await showInChat(sessionId, turn, step, answer?.rows.find(({ callId }) => callId)?.callId)
}
