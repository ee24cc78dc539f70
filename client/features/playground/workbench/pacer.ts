import { flush, onCleanup } from 'solid-js'

const MIN_REST_MS = 16
const MAX_REST_MS = 100

/**
 * Applies items in order and in batches. After each batch the page rests for twice as long as the batch took, so that a fast
 * stream leaves time for typing and for dsh. `drain` applies the waiting items at once, as does the owner's disposal.
 */
export function createPacer<Item>(apply: (item: Item) => void): { push(item: Item): void; drain(): void } {
  const waiting: Item[] = []
  let timer: ReturnType<typeof setTimeout> | undefined
  let restsUntil = 0

  function drain(): void {
    clearTimeout(timer)
    timer = undefined
    waiting.splice(0).forEach(apply)
  }

  function applyBatch(): void {
    const started = performance.now()
    // Flushed here, so that the time includes the update of the views.
    flush(drain)
    const ended = performance.now()
    restsUntil = ended + Math.min(MAX_REST_MS, Math.max(MIN_REST_MS, 2 * (ended - started)))
  }

  onCleanup(drain)
  return {
    drain,
    push(item) {
      waiting.push(item)
      timer ??= setTimeout(applyBatch, restsUntil - performance.now())
    },
  }
}
