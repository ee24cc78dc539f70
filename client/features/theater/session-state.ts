// What the tab shows for a session. dsh unmounts a tab on every switch, so this is kept outside it.
import { createSignal } from 'solid-js'
import { errorMessage } from '../../../src/core/error-message.ts'
import type { Deck } from './deck.ts'
import { followedSession, type Loading } from './sources.ts'
import { t } from './strings.ts'

const REMEMBERED_SESSIONS = 4

export type TheaterSessionState = ReturnType<typeof createState>

function createState(sessionId: string, title: string) {
  const [name, setName] = createSignal(title)
  const own = followedSession(sessionId, name)
  const [other, setOther] = createSignal<Deck>()
  const [isAlone, setIsAlone] = createSignal(false)
  const [loading, setLoading] = createSignal<{ name: string; share: number }>()
  const [failure, setFailure] = createSignal<string>()
  let current = new AbortController()

  /** Ends the comparison, and any load that is under way. */
  function closeOther(): void {
    current.abort()
    setOther(undefined)
    setIsAlone(false)
    setLoading(undefined)
    setFailure(undefined)
  }

  async function openOther(name: string, load: (loading: Loading) => Promise<Deck>): Promise<void> {
    closeOther()
    const { signal } = (current = new AbortController())
    const onProgress = (share: number) => signal.aborted || setLoading({ name, share })
    onProgress(0)
    try {
      const deck = await load({ signal, onProgress })
      if (signal.aborted) return
      // Two runs start together.
      own.deck()?.jump((player) => player.restart())
      setOther(deck)
    } catch (error) {
      if (!signal.aborted) setFailure(t('readFailed', { name, reason: errorMessage(error) }))
    }
    if (!signal.aborted) setLoading(undefined)
  }

  return {
    own,
    setName,
    other,
    isAlone,
    setIsAlone,
    loading,
    failure,
    openOther,
    closeOther,
  }
}

/** Least recently shown first. */
const states = new Map<string, TheaterSessionState>()

export function sessionStateOf(sessionId: string, title: string): TheaterSessionState {
  const state = states.get(sessionId) ?? createState(sessionId, title)
  states.delete(sessionId)
  states.set(sessionId, state)
  for (const id of [...states.keys()].slice(0, -REMEMBERED_SESSIONS)) states.delete(id)
  return state
}

export const forgetSessionStates = (): void => states.clear()
