import { type Accessor, batch, createEffect, createSignal, onCleanup } from 'solid-js'

export interface Latest<Value> {
  /** The last answer, which stays while a newer one is on its way. */
  value: Accessor<Value | undefined>
  error: Accessor<unknown>
  reload(): void
}

/** Loads again whenever a signal changes that `load` reads before it first waits. An overtaken load is aborted. */
export function createLatest<Value>(load: (signal: AbortSignal) => Promise<Value | undefined>): Latest<Value> {
  const [value, setValue] = createSignal<Value>()
  const [error, setError] = createSignal<unknown>()
  const [track, reload] = createSignal(undefined, { equals: false })
  createEffect(() => {
    track()
    const controller = new AbortController()
    onCleanup(() => controller.abort())
    const settle = (answer: Value | undefined, failure?: unknown) =>
      controller.signal.aborted ||
      batch(() => {
        setValue(() => answer)
        setError(() => failure)
      })
    load(controller.signal).then(settle, (failure) => settle(undefined, failure))
  })
  return { value, error, reload: () => reload() }
}
