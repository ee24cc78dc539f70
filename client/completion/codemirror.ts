// All of CodeMirror that the editor uses. The build makes this file a script of its own, since it would nearly double the
// client that every page loads, and gives its importers what `withCodeMirror` has fetched.
export {
  history,
  historyKeymap,
  insertNewline,
  invertedEffects,
  isolateHistory,
  redo,
  redoDepth,
  standardKeymap,
  undo,
  undoDepth,
} from '@codemirror/commands'
export { openSearchPanel, search, searchKeymap } from '@codemirror/search'
export {
  Annotation,
  type ChangeDesc,
  EditorState,
  type Extension,
  type Range,
  type StateCommand,
  StateEffect,
  StateField,
  Transaction,
  type TransactionSpec,
} from '@codemirror/state'
export {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  keymap,
  placeholder,
  type PluginValue,
  ViewPlugin,
  type ViewUpdate,
} from '@codemirror/view'
