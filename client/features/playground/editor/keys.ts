import { historyKeymap, insertNewline, standardKeymap } from '@codemirror/commands'
import { type Extension, StateEffect } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { t } from '../strings.ts'
import { BUFFER_EXTENSIONS, type TextBuffer } from '../workbench/text-buffer.ts'

export const typingKeys: Extension = keymap.of([
  // The standard binding would add indentation that the user did not type.
  { key: 'Enter', run: insertNewline, shift: insertNewline },
  ...standardKeymap,
  ...historyKeymap,
])

/** How long `holdKeys` waits for the next editor, which normally comes within a few frames. */
const HOLD_MS = 10_000

let holding: AbortController | undefined

/** Ends `holdKeys`. True if the keys were being held, so that the caller should take the focus. */
export function releaseKeys(): boolean {
  const wasHolding = holding !== undefined
  holding?.abort()
  holding = undefined
  return wasHolding
}

/**
 * Gives the focus to an invisible editor of `buffer`, so that no key is lost between the removal of one editor and the
 * creation of the next. A click or Tab ends that, as the user has then turned to something else.
 */
export function holdKeys(buffer: TextBuffer): void {
  releaseKeys()
  const { signal } = (holding = new AbortController())
  const label = EditorView.contentAttributes.of({ 'aria-label': t('document') })
  const parent = document.body.appendChild(document.createElement('div'))
  parent.style.cssText =
    'position: fixed; inset: 0 auto auto 0; width: 600px; height: 1px; overflow: hidden; opacity: 0'
  buffer.screen = undefined
  buffer.dispatch({ effects: StateEffect.reconfigure.of([BUFFER_EXTENSIONS, typingKeys, label]) })
  const view = new EditorView({ parent, state: buffer.state, dispatchTransactions: (all) => buffer.apply(all) })
  buffer.screen = view
  view.focus()

  const timer = setTimeout(releaseKeys, HOLD_MS)
  window.addEventListener('pointerdown', releaseKeys, { signal, capture: true })
  parent.addEventListener('keydown', ({ key }) => key === 'Tab' && releaseKeys(), { signal })
  // dsh gives the focus to its own composer when a session stops being blank.
  parent.addEventListener('focusout', () => queueMicrotask(() => signal.aborted || view.focus()), { signal })
  signal.addEventListener('abort', () => {
    clearTimeout(timer)
    if (buffer.screen === view) buffer.screen = undefined
    view.destroy()
    parent.remove()
  })
}
