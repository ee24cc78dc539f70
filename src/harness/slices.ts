import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 8

/** Runs `work` for each position from `from` to just before `to`, and lets dsh serve others every few milliseconds. */
export async function inSlices(from: number, to: number, work: (position: number) => void): Promise<void> {
  let deadline = performance.now() + SLICE_MS
  for (let position = from; position < to; position++) {
    work(position)
    if (performance.now() < deadline) continue
    await setImmediate()
    deadline = performance.now() + SLICE_MS
  }
}
