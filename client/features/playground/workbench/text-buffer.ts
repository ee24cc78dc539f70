import { history, isolateHistory } from '@codemirror/commands'
import {
  Annotation,
  EditorState,
  type Extension,
  type StateCommand,
  type StateEffect,
  Transaction,
  type TransactionSpec,
} from '@codemirror/state'
import { isSameNode, type NodeId } from '../../../../src/core/request/playground/spans.ts'
import { commonPrefixLength, commonSuffixLength, splitsPair } from '../../../../src/core/text.ts'
import type { Document, Pending } from '../../../../src/features/playground/routes.ts'
import { createCell } from './cell.ts'
import { addSpan, type Marks, marks, marksField, setNode, setPending, setSpans } from './marks.ts'

/** Marks a change that needs no save, because the host can rebuild it from what it already has. */
const derived = Annotation.define<true>()

/** Without a fixed line separator, CodeMirror would turn CRLF into LF. */
export const BUFFER_EXTENSIONS: Extension = [EditorState.lineSeparator.of('\n'), history(), marks]

const marksOf = ({ spans, node }: Document, pending: Pending | undefined): StateEffect<unknown>[] => [
  setSpans.of(spans),
  setNode.of(node),
  setPending.of(pending),
]

/** The selection after `length` characters arrive at `at`. A cursor there moves with them, and Select all grows. */
function selectionAfter({ selection, doc }: EditorState, at: number, length: number): TransactionSpec['selection'] {
  const { from, to, empty } = selection.main
  if (empty) return from === at ? { anchor: at + length } : undefined
  return from === 0 && to === doc.length ? { anchor: 0, head: to + length } : undefined
}

interface Screen {
  update(transactions: readonly Transaction[]): void
}

/** A session's document with its undo history. It outlives the editors that show it. */
export class TextBuffer {
  /** The editor that shows the document now. */
  screen: Screen | undefined
  /** Counts the changes that need saving. */
  edits = 0
  readonly #state = createCell(EditorState.create({ extensions: BUFFER_EXTENSIONS }))
  readonly #onEdit: () => void
  /** The time at which the arriving sample began its undo step. An edit by the user ends that step. */
  #streamingSince: number | undefined

  constructor(onEdit: () => void) {
    this.#onEdit = onEdit
  }

  get state(): EditorState {
    return this.#state[0]()
  }

  get marks(): Marks {
    return this.state.field(marksField)
  }

  get document(): Document {
    const { spans, node } = this.marks
    return { text: this.state.doc.toString(), spans, node }
  }

  /** Every transaction goes through here, the editor's too. */
  apply(transactions: readonly Transaction[]): void {
    this.screen?.update(transactions)
    const isEdit = transactions.some(
      (transaction) =>
        !transaction.annotation(derived) &&
        transaction.state.field(marksField) !== transaction.startState.field(marksField),
    )
    if (isEdit) {
      this.edits++
      this.#streamingSince = undefined
    }
    this.#state[1](transactions.at(-1)!.state)
    if (isEdit) this.#onEdit()
  }

  dispatch(spec: TransactionSpec): void {
    this.apply([this.state.update(spec)])
  }

  command(command: StateCommand): void {
    command({ state: this.state, dispatch: (transaction) => this.apply([transaction]) })
  }

  /** Shows another document, as one undo step. `saved` says that the host has it already. */
  replace(
    document: Document,
    options: { cursor?: number; pending?: Pending; saved?: boolean; undoable?: boolean } = {},
  ): void {
    const { cursor = document.text.length, pending, saved, undoable = true } = options
    this.#streamingSince = undefined
    this.dispatch({
      changes: this.#changeTo(document.text),
      effects: marksOf(document, pending),
      selection: { anchor: cursor },
      scrollIntoView: true,
      annotations: [
        isolateHistory.of('full'),
        Transaction.addToHistory.of(undoable),
        ...(saved ? [derived.of(true)] : []),
      ],
    })
  }

  /** Shows what another page has saved. The selection and the scroll position stay with their text. */
  follow(document: Document, pending: Pending | undefined): void {
    const change = this.#changeTo(document.text)
    const end = change.from + change.insert.length
    function moved(position: number): number {
      if (position > change.from && position >= change.to) return position - change.to + end
      const kept = Math.min(position, end)
      return splitsPair(document.text, kept) ? kept - 1 : kept
    }
    const { anchor, head } = this.state.selection.main
    this.#streamingSince = undefined
    this.dispatch({
      changes: change,
      effects: marksOf(document, pending),
      selection: { anchor: moved(anchor), head: moved(head) },
      annotations: [isolateHistory.of('full'), derived.of(true)],
    })
  }

  #changeTo(text: string): { from: number; to: number; insert: string } {
    const old = this.state.doc.toString()
    const from = commonPrefixLength(old, text)
    const kept = commonSuffixLength(old, text, from)
    return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) }
  }

  /** Marks the place where a run's sample is to be written. */
  expect(pending: Pending): void {
    this.dispatch({ effects: setPending.of(pending) })
  }

  /** Removes the pending mark, once the whole sample is written. */
  settle(): void {
    this.#streamingSince = undefined
    this.dispatch({ effects: setPending.of(undefined), annotations: derived.of(true) })
  }

  /** Brings the pending sample up to `text`. If `text` starts differently, dsh has retried, and the old part is removed. */
  write(node: NodeId, text: string): void {
    if (!text.startsWith(this.marks.pending!.written)) this.#withdraw(node)
    const pending = this.marks.pending!
    const { at, written } = pending
    const insert = text.slice(written.length)
    const isNewNode = !isSameNode(node, this.marks.node)
    if (!insert && !isNewNode) return
    const end = at + insert.length
    const startsStep = this.#streamingSince === undefined
    this.#streamingSince ??= Date.now()
    this.dispatch({
      changes: { from: at, insert },
      effects: [
        addSpan.of([at, insert.length, node.run, node.sample, written.length, 0]),
        setPending.of({ ...pending, at: end, written: text }),
        ...(isNewNode ? [setNode.of(node)] : []),
      ],
      selection: selectionAfter(this.state, at, insert.length),
      // The history joins changes that are close in time, so one time for all makes a sample one undo step.
      annotations: [
        derived.of(true),
        Transaction.time.of(this.#streamingSince),
        ...(startsStep ? [isolateHistory.of('before')] : []),
      ],
    })
  }

  /** What the sample has written stays, but counts as typed text from now on. */
  disown(node: NodeId): void {
    const spans = this.marks.spans.filter(([, , run, sample]) => !isSameNode(node, { run, sample }))
    this.dispatch({ effects: setSpans.of(spans) })
  }

  #withdraw(node: NodeId): void {
    const own = this.marks.spans.filter(([, , run, sample]) => isSameNode(node, { run, sample }))
    const changes = this.state.changes(own.map(([at, length]) => ({ from: at, to: at + length })))
    const pending = this.marks.pending!
    const effects = setPending.of({ ...pending, at: changes.mapPos(pending.at, -1), written: '' })
    this.dispatch({ changes, effects, annotations: derived.of(true) })
  }
}
