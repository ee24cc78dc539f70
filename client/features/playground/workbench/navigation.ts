// Moving the document between nodes, without losing what was typed.
import type { Accessor } from 'solid-js'
import { type NodeId, splice } from '../../../../src/core/request/playground/spans.ts'
import {
  type Document,
  type Pending,
  type RunInput,
  setAsideRoute,
} from '../../../../src/features/playground/routes.ts'
import { call } from '../../../api/transport.ts'
import { createCell } from './cell.ts'
import type { RunStore } from './run-store.ts'
import type { TextBuffer } from './text-buffer.ts'

export interface DocumentState {
  document: Document
  cursor?: number
  pending?: Pending
}

/** Where the editor stood before a move that set its text aside. */
export interface Departure extends DocumentState {
  setAsideId: string
}

export interface Navigation {
  /** Where the editor stood before the last move that set text aside, until `forgetDeparture`. */
  departure: Accessor<Departure | undefined>
  forgetDeparture(): void
  /** Fetches a node's prompt and tokens. Gives a function that builds its document, with all that has streamed by then. */
  prepare(node: NodeId): Promise<() => DocumentState>
  /** Sets the present text aside unless a run holds it, then shows the destination. False if a later move took over. */
  moveTo(prepare: () => Promise<() => DocumentState>): Promise<boolean>
}

/** The document as a run found it. */
export const documentBefore = ({ prompt, suffix, spans }: RunInput, parent: NodeId | undefined): Document => ({
  text: prompt + suffix,
  spans,
  node: parent,
})

export function createNavigation(sessionId: string, buffer: TextBuffer, runs: RunStore): Navigation {
  const [departure, setDeparture] = createCell<Departure | undefined>(undefined)
  let latestMove = 0

  const prepare: Navigation['prepare'] = async (node) => {
    const [input] = await Promise.all([runs.input(node.run), runs.loadTables(node.run)])
    return () => {
      const text = runs.tables(node.run)?.[node.sample]?.text ?? ''
      const at = input.prompt.length
      const document = { ...splice(documentBefore(input, undefined), at, at, text, { ...node, offset: 0 }), node }
      const cursor = at + text.length
      const id = runs.isFinal(node.run) ? undefined : runs.summary(node.run)?.id
      return {
        document,
        cursor,
        pending: id === undefined ? undefined : { id, sample: node.sample, at: cursor, written: text },
      }
    }
  }

  async function setAsideUnsent(destination: () => DocumentState): Promise<Departure | undefined> {
    const { node } = buffer.marks
    const origin = node && runs.summary(node.run) && (await prepare(node))
    const { document, marks, state } = buffer
    const isKept = [destination, origin].some((build) => build && build().document.text.startsWith(document.text))
    if (isKept) return undefined
    const { id } = await call(setAsideRoute, { sessionId, document })
    return { setAsideId: id, document, pending: marks.pending, cursor: state.selection.main.head }
  }

  async function moveTo(prepareDestination: () => Promise<() => DocumentState>): Promise<boolean> {
    const move = ++latestMove
    const destination = await prepareDestination()
    let setAside: Departure | undefined
    // If the user types while the host stores the text, the newer text is set aside too.
    for (let edits = -1; edits !== buffer.edits && move === latestMove;) {
      edits = buffer.edits
      setAside = await setAsideUnsent(destination)
    }
    if (move !== latestMove) return false
    const { document, ...options } = destination()
    buffer.replace(document, options)
    if (setAside) setDeparture(setAside)
    return true
  }

  return { departure, forgetDeparture: () => setDeparture(undefined), prepare, moveTo }
}
