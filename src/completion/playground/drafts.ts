import { nanoid } from 'nanoid'
import * as v from 'valibot'
import type { Context } from '../../harness/context.ts'
import { openFileStore } from '../../harness/files.ts'
import { tail } from '../../text.ts'
import { type Changes, createChanges } from './changes.ts'
import { Document, Draft, type DraftSave, type ShelfItem } from './protocol.ts'

const StoredDraft = v.object({ format: v.literal(1), revision: v.number(), writer: v.string(), draft: Draft })

const StoredShelf = v.object({
  format: v.literal(1),
  items: v.array(v.object({ id: v.string(), savedAt: v.number(), conflict: v.boolean(), document: Document })),
})

export interface Drafts {
  read(sessionId: string): Promise<{ revision: number; draft?: Draft }>
  /** Gives the new revision. A text that the saving page has not seen goes to the shelf first. */
  save(save: DraftSave): Promise<number>
  shelve(sessionId: string, document: Document): Promise<void>
  shelf(sessionId: string): Promise<ShelfItem[]>
  shelved(sessionId: string, id: string): Promise<Document | undefined>
  discard(sessionId: string, id: string): Promise<void>
  watch: Changes['watch']
}

export function openDrafts(ctx: Context): Drafts {
  const drafts = openFileStore(ctx, 'drafts', StoredDraft)
  const shelves = openFileStore(ctx, 'shelves', StoredShelf)
  const changes = createChanges()
  const itemsOf = async (sessionId: string) => (await shelves.read(sessionId))?.items ?? []

  async function shelve(sessionId: string, { text, spans, node }: Document, conflict = false): Promise<void> {
    const item = { id: nanoid(), savedAt: Date.now(), conflict, document: { text, spans, node } }
    await shelves.update(sessionId, (shelf) => ({
      format: 1 as const,
      items: [item, ...(shelf?.items ?? []).filter(({ document }) => document.text !== text)],
    }))
    changes.emit(sessionId)
  }

  async function save(request: DraftSave): Promise<number> {
    const { sessionId, writer, draft } = request
    const seen = await drafts.read(sessionId)
    // A page's own last save is never a conflict, even if the answer to it was lost.
    const isUnseen = seen && seen.revision !== request.revision && seen.writer !== writer
    if (isUnseen && !draft.text.startsWith(seen.draft.text)) await shelve(sessionId, seen.draft, true)
    const revision = (seen?.revision ?? 0) + 1
    let wasOvertaken = false
    await drafts.update(sessionId, (current) => {
      wasOvertaken = current?.revision !== seen?.revision
      return wasOvertaken ? current : { format: 1 as const, revision, writer, draft }
    })
    if (wasOvertaken) return save(request)
    changes.emit(sessionId)
    return revision
  }

  return {
    save,
    shelve,
    async read(sessionId) {
      const stored = await drafts.read(sessionId)
      return { revision: stored?.revision ?? 0, draft: stored?.draft }
    },
    shelf: async (sessionId) =>
      (await itemsOf(sessionId)).map(({ document, ...item }) => ({ ...item, preview: tail(document.text, 60) })),
    shelved: async (sessionId, id) => (await itemsOf(sessionId)).find((item) => item.id === id)?.document,
    async discard(sessionId, id) {
      await shelves.update(
        sessionId,
        (shelf) => shelf && { ...shelf, items: shelf.items.filter((item) => item.id !== id) },
      )
      changes.emit(sessionId)
    },
    watch: changes.watch,
  }
}
