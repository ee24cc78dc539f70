import { nanoid } from 'nanoid'
import { type Accessor, batch, createSignal } from 'solid-js'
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
  // The text is the truth: the endpoint's spelling of the sampled token can differ from it.
  return {
    run: node.run,
    sample: node.sample,
    offset,
    sampled,
    token: sampled ? table.text.slice(offset, table.end(index)) : token,
  }
}

/** Each rejects with a message for the user, and then leaves the document as it was or on the shelf. */
export interface Actions extends Pick<Navigation, 'departure' | 'forgetDeparture' | 'prepare'> {
  /** The id of a run that this page has sent and the feed has not shown yet. */
  starting: Accessor<string | undefined>
  forgetStart(): void
  /** Completes the text before `at`. The rest goes along as the suffix. */
  run(settings: Settings, at?: number): Promise<void>
  stop(): Promise<void>
  /** Runs the current node's prompt again, as its sibling. */
  regenerate(settings: Settings): Promise<void>
  /** Cuts the document at `at`, or without it the sample's own document at the token, and goes on from the choice. */
  branch(settings: Settings, choice: TokenChoice, at?: number): Promise<void>
  switchTo(node: NodeId): Promise<void>
  restore(shelfId: string): Promise<void>
  open(text: string): Promise<void>
  /** Sets aside the run's document with each of these texts in it. */
  shelveSamples(run: number, samples: { text: string }[]): Promise<void>
  /** Goes back to the `departure`, whose text leaves the shelf once it is saved as the document. */
  undoMove(): Promise<void>
}

export function createActions(sessionId: string, buffer: TextBuffer, runs: RunStore, draft: DraftSync): Actions {
  const { departure, forgetDeparture, prepare, moveTo } = createNavigation(sessionId, buffer, runs)
  const [starting, setStarting] = createSignal<string>()
  const moveToFixed = (destination: DocumentState) => moveTo(async () => () => destination)

  /** A run that wrote nothing is no place to go on from, so the next one is its sibling. */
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
    const ticket = { settings, suffix: text.slice(at), spans, parent: parentFor(node) }
    batch(() => {
      setStarting(id)
      buffer.expect({ id, sample: 0, at, written: '' })
    })
    try {
      await call(runRoute, { sessionId, id, prompt: text.slice(0, at), ticket })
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
    async shelveSamples(run, samples) {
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
      if (draft.isSaved && edits === buffer.edits) await call(discardRoute, { sessionId, id: left.shelfId })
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
