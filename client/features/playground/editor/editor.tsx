import { search, searchKeymap } from '@codemirror/search'
import { EditorState, type Extension, StateEffect } from '@codemirror/state'
import { EditorView, keymap, placeholder } from '@codemirror/view'
import type { JSX } from '@solidjs/web'
import { createEffect, onCleanup, onSettled } from 'solid-js'
import { t } from '../strings.ts'
import type { TokenChoice } from '../workbench/actions.ts'
import { BUFFER_EXTENSIONS } from '../workbench/text-buffer.ts'
import type { Workbench } from '../workbench/workbench.ts'
import { createAlternatives } from './alternatives.tsx'
import { followStream } from './follow-stream.ts'
import { releaseKeys, typingKeys } from './keys.ts'
import { onScreen } from './on-screen.ts'
import { shading, tokensArrived } from './shading.ts'
import { visibleWhitespace } from './whitespace.ts'

export interface EditorProps {
  workbench: Workbench
  shaded: boolean
  onBranch(choice: TokenChoice, at: number): void
  ref?: (view: EditorView) => void
}

/** CodeMirror's own words for the find panel, which it looks up by their English. */
const phrases = (): Record<string, string> => ({
  Find: t('find'),
  Replace: t('replace'),
  next: t('findNext'),
  previous: t('findPrevious'),
  all: t('findAll'),
  'match case': t('matchCase'),
  regexp: t('regexp'),
  'by word': t('byWord'),
  replace: t('replace'),
  'replace all': t('replaceAll'),
  close: t('closeFind'),
})

export function Editor(props: EditorProps): JSX.Element {
  const { buffer, runs, draft, setComposing } = props.workbench
  const hadKeys = releaseKeys()
  const view = new EditorView({
    state: buffer.state,
    dispatchTransactions: (transactions) => buffer.apply(transactions),
  })
  buffer.screen = view
  onCleanup(() => {
    if (buffer.screen === view) buffer.screen = undefined
    view.destroy()
    setComposing(false)
  })
  props.ref?.(view)

  const alternatives = createAlternatives(view, props)
  const shades = shading(runs)
  const fixed: Extension = [
    BUFFER_EXTENSIONS,
    EditorView.lineWrapping,
    onScreen,
    visibleWhitespace,
    followStream,
    EditorView.domEventObservers({
      // Saves at once, because the next click may be on Fork, which copies the saved draft.
      blur: () => void draft.sync(),
      compositionstart: () => setComposing(true),
      // CodeMirror reads the committed text just after this event.
      compositionend: () => void setTimeout(() => setComposing(view.compositionStarted)),
    }),
    alternatives.extension,
    search({ top: true }),
    typingKeys,
    keymap.of(searchKeymap),
  ]

  createEffect(
    () => [
      fixed,
      props.shaded ? shades : [],
      placeholder(t('placeholder')),
      EditorState.phrases.of(phrases()),
      EditorView.contentAttributes.of({ 'aria-label': t('document'), tabindex: '0' }),
    ],
    (extensions) => buffer.dispatch({ effects: StateEffect.reconfigure.of(extensions) }),
  )
  createEffect(runs.tablesVersion, () => buffer.dispatch({ effects: tokensArrived.of(null) }), { defer: true })
  onSettled(() => {
    buffer.dispatch({ effects: EditorView.scrollIntoView(buffer.state.selection.main.head, { yMargin: 48 }) })
    if (hadKeys) view.focus()
  })

  return (
    <div class="pl-editor">
      {view.dom}
      <alternatives.Popover />
    </div>
  )
}
