// The DOM of dsh's composer: a textarea on dsh 0.1.0, a Lexical editor later. Nothing is added inside the editor.
import { onCleanup } from 'solid-js'
import { addStyles } from '../ui/add-styles.ts'
import { inputModel } from './composer-state.ts'

const COVERED = 'data-promptlab-covered'
const MIN_HEIGHT = '--promptlab-min-height'
const TEXT_METRICS = ['font-family', 'font-size', 'font-weight', 'line-height', 'letter-spacing', 'padding']
/** Safari ends a composition before it sends the key that ended it. */
const AFTER_COMPOSITION_MS = 30

const COVER_STYLES = `
[${COVERED}] textarea::placeholder { color: transparent; -webkit-text-fill-color: transparent }
[${COVERED}] [data-composer-placeholder] { visibility: hidden }
[${COVERED}] > :first-child, [${COVERED}] [contenteditable] { min-height: var(${MIN_HEIGHT}) }`

export interface ComposerEditor {
  element: HTMLElement
  /** Holds the editor at its top left, and is positioned. */
  layer: HTMLElement
  /** Scrolls once the layer outgrows it. */
  viewport: HTMLElement
}

/** The editor of the composer that `anchor` is in or above, if it is one that we know. */
export function findEditor(anchor: Element): ComposerEditor | undefined {
  const viewport = composerAround(anchor)?.querySelector<HTMLElement>('[data-composer-card] [data-input-scroll]')
  const layer = viewport?.firstElementChild
  const element = layer?.querySelector<HTMLElement>('textarea, [contenteditable]')
  return viewport && layer instanceof HTMLElement && element ? { element, layer, viewport } : undefined
}

export function composerAround(element: Element): Element | null {
  return element.closest('[data-composer-seat]')
}

export function focusEditor(sessionId: string, editor: ComposerEditor | undefined): void {
  editor?.element.focus({ preventScroll: true })
  // Focusing only the element would put Lexical's caret at the start of the draft.
  inputModel(sessionId)?.editor?.focus()
}

export function isCaretAtEnd({ element }: ComposerEditor): boolean {
  if (element instanceof HTMLTextAreaElement) return element.selectionStart === element.value.length
  const selection = getSelection()
  if (!selection?.focusNode || !selection.isCollapsed) return false
  const rest = document.createRange()
  rest.selectNodeContents(element)
  rest.setStart(selection.focusNode, selection.focusOffset)
  return rest.toString() === ''
}

/** dsh's command and mention menus leave the focus in the editor and take its keys. */
export function isMenuOpen(anchor: Element): boolean {
  return Boolean(composerAround(anchor)?.querySelector('[data-trigger-menu], [role="listbox"]'))
}

/** Whether Escape has something of dsh's to close. */
export function isAnythingOpen(anchor: Element): boolean {
  const popups = document.querySelectorAll('[role="menu"], [role="dialog"], dialog[open]')
  return isMenuOpen(anchor) || [...popups].some((popup) => popup.checkVisibility())
}

/** Tells `onChange` when an input method starts and stops composing in the editor, while the current owner lives. */
export function watchComposition({ element }: ComposerEditor, onChange: (isComposing: boolean) => void): void {
  const listening = new AbortController()
  let timer: ReturnType<typeof setTimeout> | undefined
  function start(): void {
    clearTimeout(timer)
    onChange(true)
  }
  const end = () => (timer = setTimeout(onChange, AFTER_COMPOSITION_MS, false))
  element.addEventListener('compositionstart', start, listening)
  element.addEventListener('compositionend', end, listening)
  onCleanup(() => {
    listening.abort()
    clearTimeout(timer)
    onChange(false)
  })
}

/** The direction of the editor's last paragraph. Lexical gives each that of its text, so an empty one has none yet. */
function directionAtEnd(element: HTMLElement): string {
  const paragraph = element.lastElementChild ?? element
  const isUndecided = paragraph.getAttribute('dir') === 'auto' && element.textContent === ''
  return isUndecided ? 'auto' : getComputedStyle(paragraph).direction
}

/**
 * Lays `cover` over the editor in the editor's own type and direction, hides the placeholder, and grows the composer to
 * fit, while the current owner lives. Calls `onOverflow` if part of the cover would be out of sight.
 */
export function coverEditor(
  { element, layer, viewport }: ComposerEditor,
  cover: HTMLElement,
  onOverflow: () => void,
): void {
  const restingHeight = layer.offsetHeight
  function fit(): void {
    const style = getComputedStyle(element)
    for (const name of TEXT_METRICS) cover.style.setProperty(name, style.getPropertyValue(name))
    cover.dir = directionAtEnd(element)
    viewport.style.setProperty(MIN_HEIGHT, `${Math.max(restingHeight, cover.offsetHeight)}px`)
    if (cover.offsetHeight > viewport.clientHeight + 1) onOverflow()
  }

  addStyles(COVER_STYLES)
  layer.append(cover)
  viewport.setAttribute(COVERED, '')
  const observer = new ResizeObserver(fit)
  observer.observe(cover)
  onCleanup(() => {
    observer.disconnect()
    cover.remove()
    viewport.removeAttribute(COVERED)
    viewport.style.removeProperty(MIN_HEIGHT)
  })
  fit()
}
