import type { EditorState, Extension, Range } from '@codemirror/state'
import { Decoration, type DecorationSet, EditorView, highlightSpecialChars } from '@codemirror/view'
import { stretchField } from './on-screen.ts'

const TRAILING_SPACE = Decoration.mark({ class: 'pl-trailing-space' })
const TRAILING_BREAK = Decoration.line({ class: 'pl-trailing-break' })

/** Spaces at the end of a line, and line breaks at the end of the document. */
function trailing(state: EditorState): DecorationSet {
  const { doc } = state
  const { from, to } = state.field(stretchField)
  const ranges: Range<Decoration>[] = []
  for (const { index, 0: spaces } of state.sliceDoc(from, to).matchAll(/[^\S\n\r]+/g)) {
    const end = from + index + spaces.length
    if (end === doc.length || /[\n\r]/.test(state.sliceDoc(end, end + 1)))
      ranges.push(TRAILING_SPACE.range(from + index, end))
  }
  for (let line = doc.lines; line > 1 && doc.line(line).from >= from && doc.line(line).length === 0; line--) {
    ranges.push(TRAILING_BREAK.range(doc.line(line - 1).from))
  }
  return Decoration.set(ranges, true)
}

/** Shows what is easy to overlook and changes what a base model writes. */
export const visibleWhitespace: Extension = [
  highlightSpecialChars(),
  EditorView.decorations.compute(['doc', stretchField], trailing),
]
