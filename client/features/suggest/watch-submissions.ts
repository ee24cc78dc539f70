import { createComputed, createMemo, on } from 'solid-js'
import { isSending, queuedCount, watchTurnCount } from '../../harness/composer-state.ts'
import type { Session } from '../../harness/session.ts'
import { type Cycle, type Offer, originOf } from './cycle.ts'
import { recordOutcome } from './outcome-store.ts'

/** A draft that vanishes was sent, and not deleted, if the session takes up a message within this time. */
const SEND_WINDOW_MS = 5000

interface Draft {
  text: string
  offer?: Offer
}

function recordSubmission(sessionId: string, { text, offer }: Draft): void {
  const finalText = text.trim()
  if (finalText === '' || finalText.startsWith('/')) return
  const origin = originOf(text, offer)
  // A suggestion that was shown and typed over goes along, since it counts against the acceptance rate.
  const suggestion = origin !== 'manual' || offer?.state === 'shown' ? offer : undefined
  const [originalText, provider] = [suggestion?.text, suggestion?.provider]
  recordOutcome({ sessionId, action: 'submitted', origin, originalText, finalText, provider })
}

/** Records an outcome for each message sent from the composer. dsh has no event for that. */
export function watchSubmissions(session: Session, cycle: Cycle): void {
  const text = createMemo(() => session.input()?.draft ?? '')
  const queued = createMemo(() => {
    const input = session.input()
    return input ? queuedCount(input) : 0
  })
  const turnCount = watchTurnCount(session.id)
  // The offer is noted with each edit, because the turn that a send starts retires it.
  let draft: Draft = { text: text(), offer: cycle.offer() }
  let vanished: { draft: Draft; at: number } | undefined

  createComputed(
    on(session.input, (input, before) => {
      if (!input || input.draft === draft.text) return
      vanished = undefined
      if (input.draft === '' && before && isSending(before)) recordSubmission(session.id, draft)
      else if (input.draft === '') vanished = { draft, at: Date.now() }
      draft = { text: input.draft, offer: cycle.offer() }
    }),
  )

  function confirm(): void {
    if (vanished && Date.now() - vanished.at < SEND_WINDOW_MS) recordSubmission(session.id, vanished.draft)
    vanished = undefined
  }
  for (const count of [() => Number(session.running()), queued, () => turnCount() ?? 0]) {
    createComputed(on(count, (now, before = now) => now > before && confirm()))
  }
}
