import { nanoid } from 'nanoid'
import type { Accessor } from 'solid-js'
import type { Settings } from '../../../../src/core/request/playground/settings.ts'
import { type NodeId, splice } from '../../../../src/core/request/playground/spans.ts'
import type { Candidate, TokenTable } from '../../../../src/core/tokens/table.ts'
import {
  discardRoute,
  type Document,
  type PlaygroundView,
  runRoute,
  setAsideRoute,
  setAsideTextRoute,
  stopRoute,
} from '../../../../src/features/playground/routes.ts'
import { viewConfig } from '../../../api/status.ts'
import { call } from '../../../api/transport.ts'
import { cancelTurn } from '../../../harness/session.ts'
import { t } from '../strings.ts'
import { createCell } from './cell.ts'
import type { DraftSync } from './draft-sync.ts'
import { createNavigation, documentBefore, type DocumentState, type Navigation } from './navigation.ts'
import type { RunStore } from './run-store.ts'
import type { TextBuffer } from './text-buffer.ts'

/** An alternative for one token of a sample. */
export interface TokenChoice extends NodeId {
  /** Where the token starts in its sample. */
  offset: number
  token: string
  sampled: boolean
}

export function choiceAt(node: NodeId, table: TokenTable, index: number, { token, sampled }: Candidate): TokenChoice {
  const offset = table.start(index)
  // The sampled token is taken from the sample's text, because the endpoint may spell it differently in its list.
  return {
    run: node.run,
    sample: node.sample,
    offset,
    sampled,
    token: sampled ? table.text.slice(offset, table.end(index)) : token,
  }
}

/** An action that fails rejects with a message for the user. The document is then unchanged, or has been set aside. */
export interface Actions extends Pick<Navigation, 'departure' | 'forgetDeparture' | 'prepare'> {
  /** The id of a run that this page has sent and the feed has not shown yet. */
  starting: Accessor<string | undefined>
  forgetStart(): void
  /** Completes the text before `at`. The rest goes along as the suffix. */
  run(settings: Settings, at?: number): Promise<void>
  stop(): Promise<void>
  /** Runs the current node's prompt again, as its sibling. */
  regenerate(settings: Settings): Promise<void>
  /** Puts `choice` in place of the text from `at` on, and runs. Without `at`, it starts from the sample's own document. */
  branch(settings: Settings, choice: TokenChoice, at?: number): Promise<void>
  switchTo(node: NodeId): Promise<void>
  restore(setAsideId: string): Promise<void>
  open(text: string): Promise<void>
  /** Sets aside one document for each sample: the run's prompt, the sample's text and the run's suffix. */
  setSamplesAside(run: number, samples: { text: string }[]): Promise<void>
  /** Goes back to the `departure`. Its copy under Set aside is discarded once the text is saved as the document. */
  undoMove(): Promise<void>
}

export function createActions(sessionId: string, buffer: TextBuffer, runs: RunStore, draft: DraftSync): Actions {
  const { departure, forgetDeparture, prepare, moveTo } = createNavigation(sessionId, buffer, runs)
  const [starting, setStarting] = createCell<string | undefined>(undefined)
  const moveToFixed = (destination: DocumentState) => moveTo(async () => () => destination)

  /** The parent of a run that starts at `node`. If that sample is empty, the new run becomes its sibling. */
  function parentFor(node: NodeId | undefined): NodeId | undefined {
    const summary = runs.summary(node?.run)
    return summary && !summary.samples[node!.sample]?.preview ? summary.parent : node
  }

  async function run(settings: Settings, at = buffer.state.doc.length): Promise<void> {
    const { text, spans, node } = buffer.document
    if (text === '') return
    const bytes = new Blob([text]).size
    const limit = viewConfig<PlaygroundView>('playground')?.maxDocumentBytes ?? Infinity
    if (bytes > limit) throw new Error(t('tooLarge', { bytes: bytes.toLocaleString(), limit: limit.toLocaleString() }))
    const id = nanoid()
    const spec = { settings, suffix: text.slice(at), spans, parent: parentFor(node) }
    setStarting(id)
    buffer.expect({ id, sample: 0, at, written: '' })
    try {
      await call(runRoute, { sessionId, id, prompt: text.slice(0, at), ticket: spec })
    } catch (error) {
      // The pending mark stays: if only the answer was lost, the run still arrives.
      setStarting(undefined)
      throw error
    }
  }

  function branched(document: Document, at: number, { token, sampled, offset, ...node }: TokenChoice): DocumentState {
    return {
      document: { ...splice(document, at, document.text.length, token, { ...node, offset, swapped: !sampled }), node },
    }
  }

  return {
    starting,
    forgetStart: () => setStarting(undefined),
    prepare,
    departure,
    forgetDeparture,
    run(settings, at) {
      forgetDeparture()
      return run(settings, at)
    },
    async setSamplesAside(run, samples) {
      const { prompt, suffix } = await runs.input(run)
      for (const { text } of samples)
        await call(setAsideRoute, { sessionId, document: { text: prompt + text + suffix, spans: [] } })
    },
    async undoMove() {
      const left = departure()
      if (!left || !(await moveToFixed(left))) return
      if (departure() === left) forgetDeparture()
      const { edits } = buffer
      await draft.sync()
      if (draft.isSaved && edits === buffer.edits) await call(discardRoute, { sessionId, id: left.setAsideId })
    },
    async stop() {
      const { stopped } = await call(stopRoute, { sessionId })
      if (!stopped) await cancelTurn(sessionId)
      setStarting(undefined)
    },
    async regenerate(settings) {
      const summary = runs.summary(buffer.marks.node?.run)
      if (!summary) return
      const input = await runs.input(summary.run)
      const cursor = input.prompt.length
      if (await moveToFixed({ document: documentBefore(input, summary.parent), cursor })) await run(settings, cursor)
    },
    async branch(settings, choice, at) {
      const node = { run: choice.run, sample: choice.sample }
      const document = at === undefined ? (await prepare(node))().document : buffer.document
      const cut = at ?? (await runs.input(node.run)).prompt.length + choice.offset
      if (await moveToFixed(branched(document, cut, choice))) await run(settings)
    },
    switchTo: async ({ run, sample }) => void (await moveTo(() => prepare({ run, sample }))),
    restore: async (id) => void (await moveToFixed({ document: await call(setAsideTextRoute, { sessionId, id }) })),
    open: async (text) => void (await moveToFixed({ document: { text, spans: [] } })),
  }
}
