import { history, isolateHistory } from '@codemirror/commands'
import {
  Annotation,
  EditorState,
  type Extension,
  type StateCommand,
  Transaction,
  type TransactionSpec,
} from '@codemirror/state'
import { createSignal } from 'solid-js'
import type { Document, Pending } from '../../../src/completion/playground/protocol.ts'
import { isSameNode, type NodeId } from '../../../src/completion/playground/spans.ts'
import { commonPrefixLength } from '../../../src/text.ts'
import { addSpan, type Marks, marks, marksField, setNode, setPending, setSpans } from './marks.ts'

/** On changes that the host can make again from what it has, which therefore need no save. */
const derived = Annotation.define<true>()

/** Without a fixed line separator, CodeMirror would turn CRLF into LF. */
export const BUFFER_EXTENSIONS: Extension = [EditorState.lineSeparator.of('\n'), history(), marks]

interface Screen {
  update(transactions: readonly Transaction[]): void
}

/** A session's document with its undo history. It outlives the editors that show it. */
export class TextBuffer {
  /** The editor that shows it now. */
  screen: Screen | undefined
  /** Counts the changes that need saving. */
  edits = 0
  readonly #state = createSignal(EditorState.create({ extensions: BUFFER_EXTENSIONS }))
  readonly #onEdit: () => void
  /** When the sample now arriving began its undo step. An edit in between ends that step. */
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
    const { text, spans, node } = document
    const { cursor = text.length, pending, saved, undoable = true } = options
    const from = commonPrefixLength(this.state.doc.toString(), text)
    this.#streamingSince = undefined
    this.dispatch({
      changes: { from, to: this.state.doc.length, insert: text.slice(from) },
      effects: [setSpans.of(spans), setNode.of(node), setPending.of(pending)],
      selection: { anchor: cursor },
      scrollIntoView: true,
      annotations: [
        isolateHistory.of('full'),
        Transaction.addToHistory.of(undoable),
        ...(saved ? [derived.of(true)] : []),
      ],
    })
  }

  expect(pending: Pending): void {
    this.dispatch({ effects: setPending.of(pending) })
  }

  /** The pending sample is all written. */
  settle(): void {
    this.#streamingSince = undefined
    this.dispatch({ effects: setPending.of(undefined), annotations: derived.of(true) })
  }

  /** Brings the pending sample up to `text`. When that does not go on from what is written, dsh has retried. */
  write(node: NodeId, text: string): void {
    if (!text.startsWith(this.marks.pending!.written)) this.#withdraw(node)
    const pending = this.marks.pending!
    const { at, written } = pending
    const insert = text.slice(written.length)
    const isNewNode = !isSameNode(node, this.marks.node)
    if (!insert && !isNewNode) return
    const end = at + insert.length
    const cursor = this.state.selection.main
    const startsStep = this.#streamingSince === undefined
    this.#streamingSince ??= Date.now()
    this.dispatch({
      changes: { from: at, insert },
      effects: [
        addSpan.of([at, insert.length, node.run, node.sample, written.length, 0]),
        setPending.of({ ...pending, at: end, written: text }),
        ...(isNewNode ? [setNode.of(node)] : []),
      ],
      selection: cursor.empty && cursor.head === at ? { anchor: end } : undefined,
      // The history joins changes that are close in time, so one time for all makes a sample one undo step.
      annotations: [
        derived.of(true),
        Transaction.time.of(this.#streamingSince),
        ...(startsStep ? [isolateHistory.of('before')] : []),
      ],
    })
  }

  #withdraw(node: NodeId): void {
    const own = this.marks.spans.filter(([, , run, sample]) => isSameNode(node, { run, sample }))
    const changes = this.state.changes(own.map(([at, length]) => ({ from: at, to: at + length })))
    const pending = this.marks.pending!
    const effects = setPending.of({ ...pending, at: changes.mapPos(pending.at, -1), written: '' })
    this.dispatch({ changes, effects, annotations: derived.of(true) })
  }
}
