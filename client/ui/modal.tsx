import type { JSX } from '@solidjs/web'
import { onCleanup, onSettled } from 'solid-js'

const FOCUSABLE = ':is(button, input, select, [tabindex]):not([tabindex="-1"], :disabled)'

/** A modal `dialog` keeps the page inert, but lets Tab leave for the browser's own bar. */
function wrapFocus(dialog: HTMLElement, event: KeyboardEvent): void {
  const stops = [...dialog.querySelectorAll<HTMLElement>(FOCUSABLE)].filter((stop) => stop.checkVisibility())
  const [from, to] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]]
  if (document.activeElement !== from) return
  event.preventDefault()
  to?.focus()
}

/** Open for as long as it is mounted. Escape and a press on the backdrop call `onClose`, so `children` must fill it. */
export function Modal(props: {
  class: string
  label: string
  onClose(): void
  onKeyDown?(event: KeyboardEvent): void
  children: JSX.Element
}): JSX.Element {
  let dialog!: HTMLDialogElement
  onSettled(() => dialog.showModal())
  // Closing it, and not only removing it, gives the focus back to where it was.
  onCleanup(() => dialog.close())

  function onKeyDown(event: KeyboardEvent): void {
    // The page behind has keys of its own: Escape can stop a running turn.
    event.stopPropagation()
    if (event.key === 'Tab') wrapFocus(dialog, event)
    else props.onKeyDown?.(event)
  }

  return (
    <dialog
      ref={dialog}
      class={props.class}
      aria-label={props.label}
      onClose={() => props.onClose()}
      onKeyDown={onKeyDown}
      onPointerDown={(event) => event.target === dialog && dialog.close()}
    >
      {props.children}
    </dialog>
  )
}
