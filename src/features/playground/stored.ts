// The Playground's files and browser storage, as releases have written them. No schema here is a route's, so a change to
// what the routes accept cannot make a stored text unreadable. The browser imports this file, so it stays free of Node.
import * as v from 'valibot'
import { logprobSettingsInRange, settingsInRange } from '../../core/request/playground/settings.ts'
import {
  StoredCount,
  StoredNodeId,
  StoredRunSpec,
  StoredSettings,
  StoredSpans,
} from '../../core/request/playground/stored.ts'
import type { Document, Draft, DraftSave } from './routes.ts'

const documentEntries = { text: v.string(), spans: StoredSpans, node: v.optional(StoredNodeId) }

const StoredDocument = v.pipe(
  v.object(documentEntries),
  v.transform((written): Document => written),
)

const WrittenDraft = v.object({
  ...documentEntries,
  pending: v.optional(v.object({ id: v.string(), sample: StoredCount, at: StoredCount, written: v.string() })),
  settings: StoredSettings,
  logprob: v.object({ maxTokens: v.number(), candidates: v.number() }),
})

/** A draft goes back into the editor, so its settings are brought into today's ranges. Its text is never changed. */
const liveDraft = (written: v.InferOutput<typeof WrittenDraft>): Draft => ({
  ...written,
  settings: settingsInRange(written.settings),
  logprob: logprobSettingsInRange(written.logprob),
})

const StoredDraft = v.pipe(WrittenDraft, v.transform(liveDraft))

/** `drafts/<session>.json`. `writer` stands for the page that last edited the draft. */
export const DraftFile = v.object({
  format: v.literal(1),
  revision: v.number(),
  writer: v.string(),
  draft: StoredDraft,
})
export type DraftFile = v.InferOutput<typeof DraftFile>

/** The texts that a session has set aside, in `shelves/<session>.json` and `spare-shelves/<session>.json`. */
export const SetAsideFile = v.object({
  format: v.literal(1),
  items: v.array(v.object({ id: v.string(), savedAt: v.number(), conflict: v.boolean(), document: StoredDocument })),
})
export type SetAsideFile = v.InferOutput<typeof SetAsideFile>

/** `tickets/<request>.json`. In users' files, a run spec is called a ticket. */
export const RunSpecFile = v.object({ format: v.literal(1), ticket: StoredRunSpec })

/** `belongings/<session>.json`. */
export const BelongingsFile = v.object({
  format: v.literal(1),
  /** The folder of all session logs, as it was when this session's log was seen in it. */
  seenIn: v.optional(v.string()),
  /** The request ids of the run specs that the session needs. */
  tickets: v.array(v.string()),
})

/** A save that dsh has not accepted yet, in localStorage under `dsh-promptlab.unsaved.<session>.<page>`. */
export const StoredUnsaved = v.object({
  format: v.literal(1),
  save: v.pipe(
    v.object({ sessionId: v.string(), revision: StoredCount, writer: v.string(), draft: StoredDraft }),
    v.transform((written): DraftSave => written),
  ),
})
