// Heights in a windowed list are estimates until a row has been on screen, so no single scroll is sure to arrive.
import type { Virtualizer } from '@tanstack/solid-virtual'
import { type Accessor, createComputed, createEffect, createSignal, onCleanup, untrack } from 'solid-js'
import type { Spot } from './search.tsx'

const STEADY_FRAMES = 3
const MAX_FRAMES = 120

export function createScrolling(
  virtualizer: Virtualizer<HTMLDivElement, HTMLDivElement>,
  scroller: Accessor<HTMLElement>,
  spot: Accessor<Spot | undefined>,
) {
  let frame = 0
  onCleanup(() => cancelAnimationFrame(frame))

  /** A spot is scrolled to once, and not again whenever its row comes back on screen. */
  const [pending, setPending] = createSignal<Spot>()
  createComputed(() => {
    cancelAnimationFrame(frame)
    setPending(spot())
  })
  createEffect(() => {
    const row = pending()?.row
    virtualizer.getTotalSize()
    if (row === undefined || virtualizer.getVirtualItems().some(({ index }) => index === row)) return
    cancelAnimationFrame(frame)
    scroller().scrollTo(0, virtualizer.getOffsetForIndex(row, 'start')?.[0] ?? 0)
  })

  /** Repeats a scroll on every frame, until the rows on screen have arrived and stopped moving. */
  function hold(scroll: (list: HTMLElement) => void): void {
    cancelAnimationFrame(frame)
    const list = scroller()
    let [frames, steady, last] = [0, 0, '']
    frame = requestAnimationFrame(function repeat() {
      scroll(list)
      const now = `${list.scrollTop} ${list.scrollHeight}`
      steady = now === last && !list.querySelector('[aria-busy]') ? steady + 1 : 0
      last = now
      if (steady < STEADY_FRAMES && ++frames < MAX_FRAMES) frame = requestAnimationFrame(repeat)
      else setPending(undefined)
    })
  }

  return {
    /** Brings a row to the top, or a match into view. */
    reveal(target: Range | Element): void {
      if (!untrack(pending)) return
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
      cancelAnimationFrame(frame)
      setPending(undefined)
    },
  }
}
