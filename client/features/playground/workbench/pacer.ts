import { batch, onCleanup } from 'solid-js'

const MIN_REST_MS = 16
const MAX_REST_MS = 100

/**
 * Applies items in order and in batches. After each batch the page rests for twice as long as the batch took, so that a fast
 * stream leaves time for typing and for dsh. `flush` applies what is waiting at once, and so does the owner's end.
 */
export function createPacer<Item>(apply: (item: Item) => void): { push(item: Item): void; flush(): void } {
  const waiting: Item[] = []
  let timer: ReturnType<typeof setTimeout> | undefined
  let restsUntil = 0

  function flush(): void {
    clearTimeout(timer)
    timer = undefined
    const started = performance.now()
    batch(() => waiting.splice(0).forEach(apply))
    const ended = performance.now()
    restsUntil = ended + Math.min(MAX_REST_MS, Math.max(MIN_REST_MS, 2 * (ended - started)))
  }

  onCleanup(flush)
  return {
    flush,
    push(item) {
      waiting.push(item)
      timer ??= setTimeout(flush, restsUntil - performance.now())
    },
  }
}
