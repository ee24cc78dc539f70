import { setTimeout as sleep } from 'node:timers/promises'

/** How long a test waits before it fails. PROMPTLAB_PATIENCE_MS shortens that while a failure is being traced. */
export const PATIENCE_MS = Number(process.env.PROMPTLAB_PATIENCE_MS ?? 45_000)

/** Resolves to the first truthy result of `probe`. */
export async function until(probe, what = String(probe), timeoutMs = PATIENCE_MS) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const result = await probe()
    if (result) return result
  }
  throw new Error(`Timed out waiting for ${what}`)
}
