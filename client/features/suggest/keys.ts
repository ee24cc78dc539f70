import { onCleanup } from 'solid-js'
import { isPressed, parseShortcut } from '../../../src/features/suggest/shortcut.ts'
import {
  composerAround,
  type ComposerEditor,
  isAnythingOpen,
  isCaretAtEnd,
  isMenuOpen,
} from '../../harness/composer.ts'
import { isApple } from './settings.ts'

type GhostKey = 'all' | 'word'

const isForInputMethod = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229

/** In the capture phase, since Lexical acts on a key at the editor itself. `handle` returns whether it took the key. */
function listen(handle: (event: KeyboardEvent) => boolean): void {
  function onKeyDown(event: KeyboardEvent): void {
    if (event.defaultPrevented || isForInputMethod(event) || !handle(event)) return
    event.preventDefault()
    event.stopPropagation()
  }
  window.addEventListener('keydown', onKeyDown, true)
  onCleanup(() => window.removeEventListener('keydown', onKeyDown, true))
}

function ghostKeyOf({ key, ctrlKey, altKey, metaKey, shiftKey }: KeyboardEvent): GhostKey | undefined {
  if (metaKey || shiftKey) return undefined
  if (ctrlKey || altKey) return key === 'ArrowRight' ? 'word' : undefined
  return key === 'Tab' || key === 'ArrowRight' ? 'all' : undefined
}

/** Takes the ghost's keys for as long as the current owner lives. Enter is not among them. */
export function onGhostKey(editor: ComposerEditor, act: (key: GhostKey) => void): void {
  listen((event) => {
    const key = ghostKeyOf(event)
    if (!key || event.target !== editor.element || isMenuOpen(editor.element) || !isCaretAtEnd(editor)) return false
    act(key)
    return true
  })
}

/** Takes Escape in the composer around `anchor`, and while nothing has the focus, unless it has a menu to close. */
export function onEscape(anchor: Element, act: () => void): void {
  listen(({ key, target }) => {
    if (key !== 'Escape' || !(target instanceof Element) || isAnythingOpen(anchor)) return false
    if (target !== document.body && composerAround(target) !== composerAround(anchor)) return false
    act()
    return true
  })
}

/** The shortcut works in the composer around `anchor`, and wherever else no one is typing. */
export function onShortcut(anchor: Element, keys: string, act: () => void): void {
  const shortcut = parseShortcut(keys, isApple)
  if (!shortcut) return
  listen((event) => {
    if (!isPressed(shortcut, event) || !(event.target instanceof Element)) return false
    const isElsewhere = event.target.closest('input, textarea, [contenteditable], [role="dialog"], dialog')
    if (isElsewhere && composerAround(event.target) !== composerAround(anchor)) return false
    if (!event.repeat) act()
    return true
  })
}
