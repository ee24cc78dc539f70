/** One frame of a 60 Hz screen. */
const JOIN_MS = 16

export interface DeltaJoiner {
  add(sample: number, text: string): void
  /** Passes on whatever is waiting. Call it when the run has ended. */
  end(): void
}

/**
 * dsh 0.2.1's page spends about half a millisecond on every delta, so a fast endpoint would freeze it. A sample's delta
 * is passed on at once, unless one was within the last frame. Then it is joined with the others of that frame.
 */
export function joinDeltas(pass: (sample: number, text: string) => void): DeltaJoiner {
  const waiting = new Map<number, { text: string; timer: NodeJS.Timeout }>()

  function release(sample: number): void {
    const { text, timer } = waiting.get(sample)!
    clearTimeout(timer)
    waiting.delete(sample)
    if (text) add(sample, text)
  }

  function add(sample: number, text: string): void {
    const held = waiting.get(sample)
    if (held) return void (held.text += text)
    waiting.set(sample, { text: '', timer: setTimeout(release, JOIN_MS, sample) })
    pass(sample, text)
  }

  function end(): void {
    // A release that passes text on starts another wait, which the loop then reaches too.
    for (const sample of waiting.keys()) release(sample)
  }

  return { add, end }
}
