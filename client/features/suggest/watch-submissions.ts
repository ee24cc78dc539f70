import { createEffect } from 'solid-js'
import { isSending, queuedCount, watchTurnCount } from '../../harness/composer-state.ts'
import type { InputState, Session } from '../../harness/session.ts'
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
  const turnCount = watchTurnCount(session.id)
  // The offer is noted with each edit, because the turn that a send starts retires it.
  let draft: Draft | undefined
  let vanished: { draft: Draft; at: number } | undefined

  function onInput(input: InputState, before: InputState | undefined, offer: Offer | undefined): void {
    if (input.draft === draft?.text) return
    vanished = undefined
    if (draft && input.draft === '') {
      if (before && isSending(before)) recordSubmission(session.id, draft)
      else vanished = { draft, at: Date.now() }
    }
    draft = { text: input.draft, offer }
  }

  function onTakenUp(): void {
    if (vanished && Date.now() - vanished.at < SEND_WINDOW_MS) recordSubmission(session.id, vanished.draft)
    vanished = undefined
  }

  // One effect, so that a draft that vanishes is seen before a count that rises in the same update.
  createEffect(
    () => {
      const input = session.input()
      const counts = [Number(session.running()), input ? queuedCount(input) : 0, turnCount() ?? 0]
      return { input, counts, offer: cycle.offer() }
    },
    ({ input, counts, offer }, before) => {
      if (input) onInput(input, before?.input, offer)
      if (before && counts.some((count, at) => count > before.counts[at])) onTakenUp()
    },
  )
}
