import type { Extension } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import type { JSX } from '@solidjs/web'
import { type Component, createSignal, onCleanup, onSettled, Show } from 'solid-js'
import type { Candidate } from '../../../../src/core/tokens/table.ts'
import { CandidateBars } from '../candidate-bars.tsx'
import { t } from '../strings.ts'
import { choiceAt, type TokenChoice } from '../workbench/actions.ts'
import { createCell } from '../workbench/cell.ts'
import { marksField } from '../workbench/marks.ts'
import type { Workbench } from '../workbench/workbench.ts'
import { type PlacedToken, tokensIn } from './tokens-in.ts'

/** The delay before a hover opens a list. It lets the pointer cross a neighbouring token on its way into an open list. */
const HOVER_MS = 220
const EDGE = 8

interface Opened {
  token: PlacedToken
  byKeyboard: boolean
}

interface Owner {
  workbench: Workbench
  onBranch(choice: TokenChoice, at: number): void
}

function List(
  props: Opened & { view: EditorView; onChoose(candidate: Candidate): void; onClose(): void; onEnter(): void },
): JSX.Element {
  const { token, view } = props
  const candidates = token.table.candidates(token.index)
  const [active, setActive] = createSignal(props.byKeyboard ? candidates.findIndex(({ sampled }) => sampled) : -1)
  let list!: HTMLDivElement

  onSettled(() => {
    const editor = list.parentElement!.getBoundingClientRect()
    const line = view.coordsAtPos(token.from, 1) ?? editor
    const [above, below] = [line.top - editor.top - EDGE, editor.bottom - line.bottom - EDGE]
    const goesBelow = list.offsetHeight <= below || below >= above
    list.style.maxHeight = `${goesBelow ? below : above}px`
    list.style.top = `${(goesBelow ? line.bottom : line.top - list.offsetHeight) - editor.top}px`
    list.style.left = `${Math.min(line.left - editor.left, editor.width - list.offsetWidth - EDGE)}px`
    if (props.byKeyboard) list.focus()
  })

  function activate(rank: number): void {
    setActive(rank)
    list.children[rank].scrollIntoView({ block: 'nearest' })
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (step) activate((active() + step + candidates.length) % candidates.length)
    else if (event.key === 'Enter' && candidates[active()]?.insertable) props.onChoose(candidates[active()])
    else if (event.key === 'Escape' || event.key === 'Tab') view.focus()
    else return
    event.preventDefault()
    event.stopPropagation()
  }

  return (
    <div
      ref={list}
      class="pl-alternatives"
      role="listbox"
      tabindex="0"
      aria-label={t('alternatives')}
      aria-activedescendant={active() === -1 ? undefined : `pl-alternative-${active()}`}
      onKeyDown={onKeyDown}
      onBlur={() => props.onClose()}
      onMouseEnter={() => props.onEnter()}
      onMouseLeave={() => props.byKeyboard || props.onClose()}
    >
      <CandidateBars id="pl-alternative" candidates={candidates} active={active()} onChoose={props.onChoose} />
    </div>
  )
}

/** Lists a token's alternatives on hover, or on Alt+Down at the cursor. */
export function createAlternatives(view: EditorView, owner: Owner): { extension: Extension; Popover: Component } {
  const [opened, setOpened] = createCell<Opened | undefined>(undefined)
  let timer: ReturnType<typeof setTimeout> | undefined
  const cancelHover = () => clearTimeout(timer)
  onCleanup(cancelHover)

  function close(): boolean {
    cancelHover()
    const wasOpen = opened() !== undefined
    setOpened(undefined)
    return wasOpen
  }

  const tokensAround = (position: number) => [
    ...tokensIn(view.state.field(marksField).spans, { from: position, to: position }, owner.workbench.runs.tables),
  ]

  function tokenUnder({ clientX: x, clientY: y }: MouseEvent): PlacedToken | undefined {
    const position = view.posAtCoords({ x, y })
    if (position === null) return undefined
    const covers = (character: number) => {
      const box = view.coordsForChar(character)
      return box !== null && x >= box.left && x <= box.right && y >= box.top - 4 && y <= box.bottom + 4
    }
    const character = [position, position - 1, position - 2].find((candidate) => candidate >= 0 && covers(candidate))
    return character === undefined
      ? undefined
      : tokensAround(position).find(({ from, to }) => from <= character && character < to)
  }

  function hover(event: MouseEvent): void {
    cancelHover()
    if (opened()?.byKeyboard || event.buttons !== 0) return
    timer = setTimeout(() => {
      const token = tokenUnder(event)
      if (token?.from !== opened()?.token.from) setOpened(token && { token, byKeyboard: false })
    }, HOVER_MS)
  }

  function openAtCursor(): boolean {
    const token = tokensAround(view.state.selection.main.head).at(-1)
    setOpened(token && { token, byKeyboard: true })
    return token !== undefined
  }

  function choose({ run, sample, table, index, from }: PlacedToken, candidate: Candidate): void {
    close()
    view.focus()
    owner.onBranch(choiceAt({ run, sample }, table, index, candidate), from)
  }

  const extension = [
    keymap.of([
      { key: 'Alt-ArrowDown', run: openAtCursor },
      { key: 'Escape', run: close },
    ]),
    EditorView.domEventObservers({ mousemove: hover, mouseleave: hover, mousedown: close, wheel: close }),
    // The list belongs to a place in the text, so it closes when an edit may have moved that place.
    EditorView.updateListener.of(({ changes }) => opened() && changes.touchesRange(0, opened()!.token.to) && close()),
  ]

  const Popover = () => (
    <Show when={opened()} keyed>
      {({ token, byKeyboard }) => (
        <List
          token={token}
          byKeyboard={byKeyboard}
          view={view}
          onChoose={(candidate) => choose(token, candidate)}
          onClose={close}
          onEnter={cancelHover}
        />
      )}
    </Show>
  )
  return { extension, Popover }
}
