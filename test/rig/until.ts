import { setTimeout as sleep } from 'node:timers/promises'

/** Resolves to the first truthy result of `probe`. */
export async function until(probe, what = String(probe), timeoutMs = 45_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const result = await probe()
    if (result) return result
  }
  throw new Error(`Timed out waiting for ${what}`)
}
