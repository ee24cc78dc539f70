import { onCleanup } from 'solid-js'

/** How long a second click may take to make a double click, with the usual system settings. */
const DOUBLE_CLICK_MS = 400

/** A click handler that ignores the second click of a double click, by which time Run may have turned into Stop. */
export const onePress =
  (action: () => unknown) =>
  (event: MouseEvent): void => {
    if (event.detail <= 1) action()
  }

/** A click handler for an element with text to copy: a drag over the text, or a double click on it, only selects. */
export function unlessSelecting(action: () => void): (event: MouseEvent & { currentTarget: Element }) => void {
  let timer: ReturnType<typeof setTimeout> | undefined
  onCleanup(() => clearTimeout(timer))
  return ({ target, currentTarget, detail }) => {
    clearTimeout(timer)
    const selection = getSelection()
    const isSelecting = () => selection?.isCollapsed === false && currentTarget.contains(selection.anchorNode)
    if ((target as Element).closest('button')) action()
    else if (detail <= 1 && !isSelecting()) timer = setTimeout(() => isSelecting() || action(), DOUBLE_CLICK_MS)
  }
}
