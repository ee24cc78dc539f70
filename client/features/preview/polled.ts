import { createEffect } from 'solid-js'
import { createLatest, type Latest } from '../../api/latest.ts'

/** A held response would take one of the browser's six connections, so a running turn is followed by asking again. */
const POLL_MS = 1500

/** Like `createLatest`, and loads again for as long as the answer says that a turn is running. */
export function createPolled<Value extends { isRunning: boolean }>(
  load: (signal: AbortSignal) => Promise<Value>,
): Latest<Value> {
  const latest = createLatest(load)
  createEffect(latest.value, (answer) => {
    if (!answer?.isRunning) return undefined
    const timer = setTimeout(latest.reload, POLL_MS)
    return () => clearTimeout(timer)
  })
  return latest
}
