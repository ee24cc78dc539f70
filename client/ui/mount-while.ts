import { createEffect, createMemo, createRoot, getOwner, runWithOwner } from 'solid-js'

/**
 * Runs `mount` under an owner of its own while `source` is truthy, and anew whenever that gives another value. It is
 * for the functions that set something up "for as long as the current owner lives", since an effect has no owner.
 */
export function mountWhile<Value>(source: () => Value | false | '' | undefined, mount: (value: Value) => void): void {
  const owner = getOwner()
  const start = (value: Value) => createRoot((dispose) => (mount(value), dispose))
  createEffect(createMemo(source), (value) => (value ? runWithOwner(owner, () => start(value)) : undefined))
}
