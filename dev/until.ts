import { setTimeout as sleep } from 'node:timers/promises'

/** How long a test waits before it fails. PROMPTLAB_PATIENCE_MS shortens that while a failure is being traced. */
export const PATIENCE_MS = Number(process.env.PROMPTLAB_PATIENCE_MS ?? 45_000)

type Falsy = false | 0 | '' | null | undefined

/** Calls `probe` until its result is truthy, and resolves to that. `what` ends the sentence "Timed out waiting for". */
export async function until<Result>(
  probe: () => Result | Falsy | Promise<Result | Falsy>,
  what = String(probe),
  timeoutMs = PATIENCE_MS,
): Promise<Result> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(25)) {
    const result = await probe()
    if (result) return result
  }
  throw new Error(`Timed out waiting for ${what}`)
}
