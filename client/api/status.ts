import { createSignal, onCleanup } from 'solid-js'
import type { FeatureName } from '../../src/config.ts'
import { type Status, statusRoute } from '../../src/wire/status.ts'
import { call } from './transport.ts'

/** The status is polled: dsh tells a page nothing of a config edit, and a feed would take one of the browser's six connections. */
const POLL_MS = 5000

const [status, setStatus] = createSignal<Status | undefined>(undefined, {
  equals: (a, b) => JSON.stringify(a) === JSON.stringify(b),
})
const [statusError, setStatusError] = createSignal<unknown>()
export { status, statusError }

export const isOn = (feature: FeatureName): boolean => status()?.features[feature].state === 'on'

/** What the feature's host half returned from `mount`. */
export const viewConfig = <View>(feature: FeatureName): View | undefined =>
  status()?.features[feature].view as View | undefined

/** While dsh is unreachable the last status stands, so that no view is closed under the user. */
export async function refreshStatus(): Promise<void> {
  if (document.hidden && status()) return
  try {
    setStatus(await call(statusRoute, {}))
    setStatusError(undefined)
  } catch (error) {
    setStatusError(error)
  }
}

export function keepStatusFresh(): void {
  const timer = setInterval(refreshStatus, POLL_MS)
  window.addEventListener('focus', refreshStatus)
  onCleanup(() => {
    clearInterval(timer)
    window.removeEventListener('focus', refreshStatus)
  })
  void refreshStatus()
}
