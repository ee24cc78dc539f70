// Mirrors client/store: a `{ getSnapshot, subscribe }` source, and the selector hook that slots make of one.
import { useSyncExternalStore } from 'react'

export function createStore(value) {
  const listeners = new Set()
  return {
    getSnapshot: () => value,
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    set(next) {
      value = next
      for (const listener of Array.from(listeners)) listener()
    },
  }
}

export const useStore = (store) => useSyncExternalStore(store.subscribe, store.getSnapshot)

export const selectorHook = (store) => (select) => select(useStore(store))

/** Publishes only what differs, as dsh's stores do. */
export function setIfChanged(store, next) {
  if (JSON.stringify(next) !== JSON.stringify(store.getSnapshot())) store.set(next)
}
