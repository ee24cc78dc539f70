import {
  elementScroll,
  observeElementOffset,
  observeElementRect,
  type VirtualItem,
  Virtualizer,
  type VirtualizerOptions,
} from '@tanstack/virtual-core'
import { type Accessor, createEffect, createSignal, onSettled, untrack } from 'solid-js'

type Options = Omit<
  VirtualizerOptions<HTMLElement, HTMLElement>,
  'observeElementRect' | 'observeElementOffset' | 'scrollToFn' | 'onChange'
>

export interface VirtualList {
  /** The rows on screen. Give them to `For` keyed by `index`, so that a row keeps its element when it moves. */
  items: Accessor<VirtualItem[]>
  /** Of all rows together, in pixels. */
  height: Accessor<number>
  /** For scrolling and measuring. Nothing that is read from it is reactive. */
  virtualizer: Virtualizer<HTMLElement, HTMLElement>
}

/** Keeps only the rows on screen of a long list in the page. `options` is tracked. */
export function createVirtualList(options: Accessor<Options>): VirtualList {
  const fixed = { observeElementRect, observeElementOffset, scrollToFn: elementScroll, onChange: update }
  const virtualizer = new Virtualizer({ ...untrack(options), ...fixed })
  // The virtualizer calls back whenever it measures, which includes while a row is being created.
  const [items, setItems] = createSignal<VirtualItem[]>([], { ownedWrite: true })
  const [height, setHeight] = createSignal(virtualizer.getTotalSize(), { ownedWrite: true })

  function update(): void {
    virtualizer._willUpdate()
    setItems(virtualizer.getVirtualItems())
    setHeight(virtualizer.getTotalSize())
  }

  onSettled(() => virtualizer._didMount())
  createEffect(options, (current) => {
    virtualizer.setOptions({ ...current, ...fixed })
    update()
  })
  return { items, height, virtualizer }
}
