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
  // The pauses grow, since a probe of a page costs the processor time that the awaited work needs.
  for (let deadline = Date.now() + timeoutMs, pause = 20; Date.now() < deadline; pause = Math.min(pause * 1.3, 150)) {
    const result = await probe()
    if (result) return result
    await sleep(pause)
  }
  throw new Error(`Timed out waiting for ${what}`)
}
