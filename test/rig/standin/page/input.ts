// Mirrors client/ui-conversation/src/client/input/{facade.ts,editor/runtime.ts}, on the real Lexical.
import { createEmptyHistoryState, registerHistory } from '@lexical/history'
import { registerPlainText } from '@lexical/plain-text'
import {
  $addUpdateTag,
  $createParagraphNode,
  $createRangeSelection,
  $createTextNode,
  $getRoot,
  $getSelection,
  $setSelection,
  CLEAR_HISTORY_COMMAND,
  COMMAND_PRIORITY_HIGH,
  HISTORY_MERGE_TAG,
  KEY_ENTER_COMMAND,
  PASTE_TAG,
  RootNode,
  SKIP_DOM_SELECTION_TAG,
  createEditor,
} from 'lexical'
import { createStore } from './store.ts'

const $draft = () =>
  $getRoot()
    .getChildren()
    .map((paragraph) => paragraph.getTextContent())
    .join('\n')

function $replaceAll(text) {
  const paragraphs = text
    .split('\n')
    .map((line) => $createParagraphNode().append(...(line ? [$createTextNode(line)] : [])))
  $getRoot()
    .clear()
    .append(...paragraphs)
    .selectEnd()
}

/** Moves a selection's point to an offset of the draft. */
function $place(point, offset) {
  for (const paragraph of $getRoot().getChildren()) {
    for (const node of paragraph.getChildren()) {
      const size = node.getTextContentSize()
      if (node.getType() === 'text' && offset <= size) return point.set(node.getKey(), offset, 'text')
      offset -= size
    }
    if (offset-- <= 0) return point.set(paragraph.getKey(), paragraph.getChildrenSize(), 'element')
  }
}

export function createInput(session) {
  const editor = createEditor({ namespace: 'composer' })
  const state = createStore({ draft: '', draftRev: 0, phase: 'plain', attachmentIds: [], occurrences: [], queue: [] })
  const setDraft = (text) => editor.update(() => $replaceAll(text), { discrete: true, tag: HISTORY_MERGE_TAG })

  /** Trims, and clears the draft at once: the phase never becomes `submitting`. */
  function submit() {
    const text = state.getSnapshot().draft.trim()
    if (text === '') return
    setDraft('')
    editor.dispatchCommand(CLEAR_HISTORY_COMMAND)
    void session.prompt([{ type: 'text', text }], 'queue')
  }

  /** Unlike `setDraft`, this is an undo step of its own. */
  function insertText(text, { start, end, draftRev }) {
    if (draftRev !== state.getSnapshot().draftRev) return false
    function $insert() {
      const range = $createRangeSelection()
      $place(range.anchor, start)
      $place(range.focus, end)
      $setSelection(range)
      $getSelection().insertRawText(text)
    }
    editor.update($insert, { discrete: true, tag: PASTE_TAG })
    return true
  }

  function captureInsertion() {
    const { draft, draftRev } = state.getSnapshot()
    return { start: draft.length, end: draft.length, draftRev }
  }

  function onEnter(event) {
    if (!event || event.shiftKey) return false
    event.preventDefault()
    queueMicrotask(submit)
    return true
  }

  function focus() {
    editor.getRootElement()?.focus()
    editor.focus()
  }

  // A write leaves the selection alone while the focus is in another control.
  editor.registerNodeTransform(RootNode, () => {
    if (editor.getRootElement()?.contains(document.activeElement) === false) $addUpdateTag(SKIP_DOM_SELECTION_TAG)
  })
  registerPlainText(editor)
  registerHistory(editor, createEmptyHistoryState(), 1000)
  editor.registerCommand(KEY_ENTER_COMMAND, onEnter, COMMAND_PRIORITY_HIGH)
  editor.registerUpdateListener(({ editorState }) => {
    const draft = editorState.read($draft)
    const before = state.getSnapshot()
    if (draft !== before.draft) state.set({ ...before, draft, draftRev: before.draftRev + 1 })
  })
  setDraft('')
  return { editor, state, focus, setDraft, submit, actions: { setDraft, submit, insertText, captureInsertion } }
}
