import { type Accessor, createDeferred, createMemo, onCleanup, refresh } from 'solid-js'

export interface Latest<Value> {
  /** The last answer, which stays while a newer one is on its way. */
  value: Accessor<Value | undefined>
  error: Accessor<unknown>
  reload(): void
}

/**
 * Loads again whenever a signal changes that `load` reads before it first waits, and aborts a load that is overtaken.
 * It holds up no other part of the page, and a failure is a value, for a view that shows it beside its other content.
 */
export function createLatest<Value>(load: (signal: AbortSignal) => Promise<Value | undefined>): Latest<Value> {
  const answer = createDeferred<{ value?: Value; error?: unknown }>(
    () => {
      const controller = new AbortController()
      onCleanup(() => controller.abort())
      return load(controller.signal).then(
        (value) => ({ value }),
        (error: unknown) => ({ error }),
      )
    },
    { loadingValue: {} },
  )
  return {
    value: createMemo(() => answer().value),
    error: createMemo(() => answer().error),
    reload: () => void refresh(answer),
  }
}
