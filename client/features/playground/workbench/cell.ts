import { type Accessor, createSignal, getObserver } from 'solid-js'

/**
 * A variable that views can follow. A Solid signal gives its old value from a write until the next flush, whereas a
 * cell always gives the last value written. The code that saves and moves the user's text depends on that.
 */
export function createCell<Value>(
  initial: Value,
  equals: (a: Value, b: Value) => boolean = Object.is,
): [get: Accessor<Value>, set: (value: Value) => void] {
  let current = initial
  // CodeMirror and the browser call back while a view is being created or removed, so a write can come under any owner.
  const [track, notify] = createSignal(undefined, { equals: false, ownedWrite: true })
  function get(): Value {
    if (getObserver()) track()
    return current
  }
  function set(value: Value): void {
    if (equals(current, value)) return
    current = value
    notify(undefined)
  }
  return [get, set]
}
