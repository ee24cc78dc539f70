import type { JSX } from '@solidjs/web'
import { children, createComputed, createEffect, on } from 'solid-js'

/** Holds the focus while its content is replaced, and hands it to the element that matches `on` once there is one. */
export function KeepingFocus(props: { on: string; children: JSX.Element }): JSX.Element {
  const content = children(() => props.children)
  let box!: HTMLDivElement
  // A computation runs before the page is changed, and an effect after it.
  createComputed(on(content, () => box.contains(document.activeElement) && box.focus(), { defer: true }))
  createEffect(on(content, () => document.activeElement === box && box.querySelector<HTMLElement>(props.on)?.focus()))
  return (
    <div ref={box} class="pl-analysis" tabindex="-1">
      {content()}
    </div>
  )
}
