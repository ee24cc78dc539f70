// Heights in a windowed list are estimates until a row has been on screen, so no single scroll is sure to arrive.
import { type Accessor, createEffect, createSignal, onCleanup } from 'solid-js'
import type { VirtualList } from '../../ui/virtual-list.ts'
import type { Spot } from './search.tsx'

const STEADY_FRAMES = 3
const MAX_FRAMES = 120

export function createScrolling(
  { items, height, virtualizer }: VirtualList,
  scroller: Accessor<HTMLElement>,
  spot: Accessor<Spot | undefined>,
) {
  let nextPaint = 0
  onCleanup(() => cancelAnimationFrame(nextPaint))

  /** The spot that is still to be scrolled to. It is cleared on arrival, so that scrolling back to its row moves nothing. */
  const [pending, setPending] = createSignal(() => {
    // Here and not in an effect, which would come after the row has begun to scroll to the new spot.
    cancelAnimationFrame(nextPaint)
    return spot()
  })

  // A row that is not in the page cannot scroll to itself, so the list first goes to where it is estimated to be.
  createEffect(
    () => (height(), items().some(({ index }) => index === pending()?.row) ? undefined : pending()?.row),
    (row) => {
      if (row === undefined) return
      cancelAnimationFrame(nextPaint)
      scroller().scrollTo(0, virtualizer.getOffsetForIndex(row, 'start')?.[0] ?? 0)
    },
  )

  /** Repeats a scroll on every frame, until the rows on screen have arrived and stopped moving. */
  function hold(scroll: (list: HTMLElement) => void): void {
    cancelAnimationFrame(nextPaint)
    const list = scroller()
    let [frames, steady, last] = [0, 0, '']
    nextPaint = requestAnimationFrame(function repeat() {
      scroll(list)
      const now = `${list.scrollTop} ${list.scrollHeight}`
      steady = now === last && !list.querySelector('[aria-busy]') ? steady + 1 : 0
      last = now
      if (steady < STEADY_FRAMES && ++frames < MAX_FRAMES) nextPaint = requestAnimationFrame(repeat)
      else setPending(undefined)
    })
  }

  return {
    /** Brings a row to the top, or a match into view. */
    reveal(target: Range | Element): void {
      if (!pending()) return
      hold((list) => {
        const [box, view] = [target.getBoundingClientRect(), list.getBoundingClientRect()]
        if (target instanceof Element) list.scrollBy(0, box.top - view.top)
        else if (box.top < view.top || box.bottom > view.bottom) list.scrollBy(0, box.top - view.top - view.height / 3)
      })
    },
    isAtEnd(): boolean {
      const { scrollTop, scrollHeight, clientHeight } = scroller()
      return scrollTop > 0 && scrollHeight - scrollTop - clientHeight < 2
    },
    toEnd: () => hold((list) => list.scrollTo(0, list.scrollHeight)),
    stop(): void {
      cancelAnimationFrame(nextPaint)
      setPending(undefined)
    },
  }
}
