/* The suggestions of one session between two turns. No DOM, and nothing of dsh but `Session`. */
import { createSignal } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import {
  type Suggestion,
  type SuggestionOutcome,
  type SuggestRequest,
  suggestRoute,
} from '../../../src/features/suggest/routes.ts'
import { firstWord, isEditOf } from '../../../src/features/suggest/words.ts'
import { call } from '../../api/transport.ts'
import { writeDraft } from '../../harness/composer-state.ts'
import type { Session } from '../../harness/session.ts'
import { readOutcomes, recordOutcome } from './outcome-store.ts'
import { settings } from './settings.ts'
import { t } from './strings.ts'

export interface Offer extends Suggestion {
  /** The draft that the suggestion was built on. */
  typed: string
  /** The part of the suggestion that the user has accepted into the draft. */
  taken: string
  /** `unseen` until it is shown, so that a suggestion which nobody saw is never counted as rejected. */
  state: 'unseen' | 'shown' | 'dismissed'
}

export type Cycle = ReturnType<typeof createCycle>

/** Where a draft came from, given what was on offer. */
export function originOf(draft: string, offer?: Offer): SuggestionOutcome['origin'] {
  if (!offer?.taken) return 'manual'
  if (draft.trim() === offer.text.trim()) return 'suggestion-exact'
  return draft !== offer.typed && isEditOf(offer.text, draft) ? 'suggestion-edited' : 'manual'
}

const draftOf = (session: Session) => session.input()?.draft ?? ''

export function createCycle(sessionId: string) {
  const [offer, setOffer] = createSignal<Offer | undefined>(undefined, { ownedWrite: true })
  // Always notifies: a suggestion can be asked for and fall due again within one update.
  const [isDue, setIsDue] = createSignal(false, { equals: false, ownedWrite: true })
  const [isAsking, setIsAsking] = createSignal(false, { ownedWrite: true })
  /** Why the last explicit request put nothing in the draft. */
  const [problem, setProblem] = createSignal<string | undefined>(undefined, { ownedWrite: true })
  let skipped: Suggestion[] = []
  let pending = new AbortController()

  const change = (changes: Partial<Offer>) => setOffer((current) => current && { ...current, ...changes })

  function cancel(): void {
    pending.abort()
    pending = new AbortController()
    setIsAsking(false)
    setProblem(undefined)
  }

  function request(trigger: SuggestRequest['trigger'], draft: string) {
    return call(suggestRoute, { sessionId, trigger, draft, skipped, outcomes: readOutcomes() }, pending.signal)
  }

  /** Records that the user passed over a suggestion. Their edit of it is not kept, since they were not content with that either. */
  function reject({ text, provider, state }: Offer, isEdited: boolean): void {
    if (state === 'unseen' || skipped.some((suggestion) => suggestion.text === text)) return
    const all = [...skipped, { text, provider }]
    skipped = all.slice(Math.max(0, all.length - settings().maxCurrentCycleSkipped))
    const origin = isEdited ? 'suggestion-edited' : 'suggestion-exact'
    recordOutcome({ sessionId, action: 'cycled', origin, originalText: text, provider })
  }

  function putInDraft(session: Session, taken: string): void {
    change({ taken, state: 'shown' })
    writeDraft(session, taken)
  }

  /** The part of the offer that is still to be accepted, while the draft is empty or holds just what was accepted. */
  function remainder(draft: string): string | undefined {
    const current = offer()
    if (!current || current.state === 'dismissed' || (draft !== '' && draft !== current.taken)) return undefined
    return current.text.slice(draft.length) || undefined
  }

  return {
    offer,
    isDue,
    isAsking,
    problem,
    remainder,
    cancel,
    /** The session's number of turns when it was last shown. */
    knownTurns: undefined as number | undefined,
    markShown: () => offer()?.state === 'unseen' && change({ state: 'shown' }),
    markDue: () => setIsDue(true),
    clearProblem: () => setProblem(undefined),

    /** Retires whatever was suggested or asked for so far. */
    restart(isDueNow: boolean): void {
      cancel()
      skipped = []
      setOffer(undefined)
      setIsDue(isDueNow)
    },

    /** Asks for the suggestion that follows a turn. A failure is not shown, since the user did not ask. */
    async offerAutomatically(): Promise<void> {
      setIsDue(false)
      const { signal } = pending
      const reply = await request('automatic', '').catch(() => undefined)
      if (reply?.kind !== 'suggestion' || signal.aborted || reply.suggestion.text === offer()?.text) return
      setOffer({ ...reply.suggestion, typed: '', taken: '', state: 'unseen' })
    },

    /** Asks afresh and writes the answer into the draft, unless the draft has changed by then. */
    async ask(session: Session): Promise<void> {
      setIsDue(false)
      cancel()
      const { signal } = pending
      const draft = draftOf(session)
      const previous = offer()
      const origin = originOf(draft, previous)
      if (previous) reject(previous, origin === 'suggestion-edited')
      // An untouched suggestion is not the person's own text, so the next one builds on what lay under it.
      const typed = previous?.taken && draft === previous.text ? previous.typed : draft
      setIsAsking(true)
      try {
        const reply = await request('explicit', typed)
        if (signal.aborted) return
        if (reply.kind === 'none') return void setProblem(t(reply.reason, { code: reply.code ?? '' }))
        if (draftOf(session) !== draft || session.input()?.phase !== 'plain') return void setProblem(t('draftChanged'))
        setOffer({ ...reply.suggestion, typed, taken: '', state: 'shown' })
        putInDraft(session, reply.suggestion.text)
      } catch (error) {
        if (!signal.aborted) setProblem(errorMessage(error))
      } finally {
        if (!signal.aborted) setIsAsking(false)
      }
    },

    accept(session: Session, amount: 'all' | 'word'): void {
      const draft = draftOf(session)
      const rest = remainder(draft)
      if (rest) putInDraft(session, draft + (amount === 'word' ? firstWord(rest) : rest))
    },

    dismiss(session: Session): void {
      const current = offer()
      if (!current) return
      // A suggestion whose words are in the draft is not rejected: the user may yet send them.
      const isInDraft = draftOf(session) !== ''
      if (!isInDraft) reject(current, false)
      change({ state: 'dismissed', taken: isInDraft ? current.taken : '' })
    },
  }
}
