import { onCleanup } from 'solid-js'

/** Adds a style sheet to the page for as long as the current owner lives. */
export function addStyles(css: string): void {
  const style = document.createElement('style')
  // Without this mark, the next plugin that dsh loads would claim the element.
  style.dataset.plugin = 'dsh-promptlab'
  style.textContent = css
  document.head.append(style)
  onCleanup(() => style.remove())
}
