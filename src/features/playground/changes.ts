import { EventEmitter } from 'node:events'

/** Tells those who watch a session that something of it has changed. */
export interface Changes {
  emit(sessionId: string): void
  /** Returns a function that stops watching. */
  watch(sessionId: string, listener: () => void): () => void
}

export function createChanges(): Changes {
  const emitter = new EventEmitter().setMaxListeners(0)
  // A caller can choose a session's id, and some event names, such as `error`, mean something to Node.
  const eventOf = (sessionId: string) => `session ${sessionId}`
  return {
    emit: (sessionId) => void emitter.emit(eventOf(sessionId)),
    watch(sessionId, listener) {
      emitter.on(eventOf(sessionId), listener)
      return () => emitter.off(eventOf(sessionId), listener)
    },
  }
}
