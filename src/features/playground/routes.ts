import * as v from 'valibot'
import type { EndpointInfo } from '../../core/endpoint/target.ts'
import type { TurnNote } from '../../core/endpoint/turn-notes.ts'
import { RunSpec } from '../../core/request/playground/run-spec.ts'
import { LogprobSettings, Settings } from '../../core/request/playground/settings.ts'
import { Index, NodeId, Spans } from '../../core/request/playground/spans.ts'
import type { PackedTokens } from '../../core/tokens/packed.ts'
import { defineRoute, QueryNumber, SessionId } from '../../wire/route.ts'
import { defineViewsRoute } from '../../wire/views.ts'
import type { RunSample } from './kept-samples.ts'

/** A draft may be far larger than a run allows, so that an oversized document still survives a reload. */
export const MAX_DRAFT_BYTES = 2 ** 24
/** The size of request body that can hold a text of this size. JSON can need six bytes for one. */
export const bodyLimitFor = (textBytes: number): number => textBytes * 6 + 2 ** 20

export interface PlaygroundView {
  endpoints: EndpointInfo[]
  maxDocumentBytes: number
}

const Id = v.pipe(v.string(), v.regex(/^[\w-]{8,40}$/, 'must be 8 to 40 letters, digits, - or _'))

export const Document = v.object({
  text: v.string(),
  spans: Spans,
  /** The sample that the text grew from. */
  node: v.optional(NodeId),
})
export type Document = v.InferOutput<typeof Document>

/** A sample that is still being written into the document at `at`. `written` is as much of it as has gone in. */
const Pending = v.object({ id: Id, sample: Index, at: Index, written: v.string() })
export type Pending = v.InferOutput<typeof Pending>

export const Draft = v.object({
  ...Document.entries,
  pending: v.optional(Pending),
  settings: Settings,
  logprob: LogprobSettings,
})
export type Draft = v.InferOutput<typeof Draft>

/** A text that is in no run, kept because the editor moved on to another. */
export interface SetAsideItem {
  id: string
  savedAt: number
  /** The text was set aside because two browser tabs edited the document at once. */
  conflict: boolean
  preview: string
}

export interface RunSummary {
  run: number
  /** The prompt's request id. */
  id?: string
  parent?: NodeId
  /** The settings as far as they are known: a run of another plugin has only those that dsh logged. */
  settings: Partial<Settings>
  host?: string
  /** The end of the prompt, if the user typed it or chose it as an alternative. Text that a model wrote is left out. */
  lead: string
  fillsMiddle: boolean
  /** Why the file with the run spec cannot be read. */
  unreadable?: string
  /** The samples that were asked for, then the texts of earlier attempts that failed. */
  samples: (RunSample['facts'] & { preview: string })[]
  /** Notes on the run as a whole. The page works out a sample's own notes from its facts. */
  notes?: TurnNote[]
}

export type RunsLine =
  | { kind: 'settled'; runs: RunSummary[] }
  /** `tokens` adds to those sent before, unless `restart` says that it takes their place. */
  | { kind: 'live'; summary: RunSummary; restart: boolean; tokens: PackedTokens[] }
  /**
   * `shelf` is the public name of the set-aside texts. `unreadable` names each of the session's files that cannot be
   * read, with the reason.
   */
  | { kind: 'draft'; revision: number; shelf: SetAsideItem[]; unreadable: string[] }

export interface RunInput extends Pick<RunSpec, 'suffix' | 'spans'> {
  prompt: string
}

const inSession = <Entries extends v.ObjectEntries>(entries: Entries) => v.object({ sessionId: SessionId, ...entries })
const maxBodyBytes = bodyLimitFor(MAX_DRAFT_BYTES)

/** Starts a run. `ticket` is the public name of its run spec, and `id` becomes the request id of its prompt. */
export const runRoute = defineRoute<object>()({
  name: 'run',
  method: 'POST',
  input: inSession({ id: Id, prompt: v.string(), ticket: RunSpec }),
})

/** `stopped` is false when no request was open, as between two retries. */
export const stopRoute = defineRoute<{ stopped: boolean }>()({ name: 'stop', method: 'POST', input: inSession({}) })

export const runsRoute = defineRoute<RunsLine>()({
  name: 'runs',
  method: 'GET',
  input: inSession({ after: QueryNumber }),
})

export const runInputRoute = defineRoute<RunInput>()({
  name: 'run-input',
  method: 'GET',
  input: inSession({ run: QueryNumber }),
})

/** The samples of each run in a comma-separated list. */
export const runTokensRoute = defineRoute<PackedTokens[][]>()({
  name: 'run-tokens',
  method: 'GET',
  input: inSession({
    runs: v.pipe(
      v.string(),
      v.transform((list) => list.split(',')),
      v.array(QueryNumber),
    ),
  }),
})

export const treeRoute = defineRoute<object>()({ name: 'run-tree', method: 'GET', input: inSession({}) })

export const draftRoute = defineRoute<{ revision: number; draft?: Draft }>()({
  name: 'draft',
  method: 'GET',
  input: inSession({}),
})

/** `revision` is the one that the page last saw, and `writer` stands for that page. */
export const DraftSave = inSession({ revision: Index, writer: Id, draft: Draft })
export type DraftSave = v.InferOutput<typeof DraftSave>

/**
 * Where a save's text comes from. `typed` is what the user has in front of them, `recovered` is what an earlier page
 * left unsaved, and `streamed` adds only a run's text. The last two give way to a draft that has been saved since, and
 * the answer then repeats the `revision` that was sent.
 */
const SaveOrigin = v.picklist(['typed', 'recovered', 'streamed'])
export type SaveOrigin = v.InferOutput<typeof SaveOrigin>

export const saveDraftRoute = defineRoute<{ revision: number }>()({
  name: 'save-draft',
  method: 'POST',
  input: v.object({ ...DraftSave.entries, origin: v.optional(SaveOrigin, 'typed') }),
  maxBodyBytes,
})

// The public names of the three routes for set-aside texts speak of shelving.
export const setAsideRoute = defineRoute<{ id: string }>()({
  name: 'shelve',
  method: 'POST',
  input: inSession({ document: Document }),
  maxBodyBytes,
})
export const setAsideTextRoute = defineRoute<Document>()({
  name: 'shelved',
  method: 'GET',
  input: inSession({ id: Id }),
})
export const discardRoute = defineRoute<object>()({
  name: 'discard-shelved',
  method: 'POST',
  input: inSession({ id: Id }),
})

export const playgroundViewsRoute = defineViewsRoute('views-completion')
