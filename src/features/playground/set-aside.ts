import { nanoid } from 'nanoid'
import { tail } from '../../core/text.ts'
import type { Context } from '../../harness/context.ts'
import { ifUnreadable, openFileStore, UnreadableFile } from '../../harness/files.ts'
import type { Document, SetAsideItem } from './routes.ts'
import { SetAsideFile } from './stored.ts'

type Item = SetAsideFile['items'][number]

const PREVIEW_LENGTH = 60

/** The texts that each session has set aside. */
export interface SetAside {
  /** Gives the id under which the text is kept. Each text is there once. */
  add(sessionId: string, document: Document, options?: { id?: string; conflict?: boolean }): Promise<string>
  /** Newest first. */
  list(sessionId: string): Promise<{ items: SetAsideItem[]; unreadable: string[] }>
  find(sessionId: string, id: string): Promise<Document | undefined>
  discard(sessionId: string, id: string): Promise<void>
}

const storedAs = (items: Item[]) => (items.length > 0 ? { format: 1 as const, items } : undefined)

/**
 * A file that cannot be read is left as it is, for repair. New texts then go into a spare file, and both are listed.
 * The folders keep the names that they have in users' homes.
 */
export function openSetAsideFiles(ctx: Context) {
  return [openFileStore(ctx, 'shelves', SetAsideFile), openFileStore(ctx, 'spare-shelves', SetAsideFile)] as const
}

export function setAsideIn(
  stores: ReturnType<typeof openSetAsideFiles>,
  onChange: (sessionId: string) => void,
): SetAside {
  async function read(sessionId: string): Promise<{ items: Item[]; unreadable: string[] }> {
    const unreadable: string[] = []
    const note = ifUnreadable((message) => unreadable.push(message))
    const files = await Promise.all(stores.map((store) => store.read(sessionId).catch(note)))
    return { items: files.flatMap((file) => file?.items ?? []).sort((a, b) => b.savedAt - a.savedAt), unreadable }
  }

  const add: SetAside['add'] = async (sessionId, { text, spans, node }, options = {}) => {
    let id = options.id ?? nanoid()
    function withText(file: { items: Item[] } | undefined) {
      const items = file?.items ?? []
      const twin = items.find(({ document }) => document.text === text)
      // A caller that passes an id may discard that id later. An entry that already has the text keeps its own id, so
      // that it is not discarded too.
      if (twin && options.id) id = twin.id
      const item = { id, savedAt: Date.now(), conflict: options.conflict ?? false, document: { text, spans, node } }
      return storedAs([item, ...items.filter((other) => other !== twin)])
    }
    const [main, spare] = stores
    await main
      .update(sessionId, withText)
      .catch((error) => (error instanceof UnreadableFile ? spare.update(sessionId, withText) : Promise.reject(error)))
    onChange(sessionId)
    return id
  }

  return {
    add,
    async list(sessionId) {
      const { items, unreadable } = await read(sessionId)
      const listed = items.map(({ document, ...item }) => ({ ...item, preview: tail(document.text, PREVIEW_LENGTH) }))
      return { items: listed, unreadable }
    },
    find: async (sessionId, id) => (await read(sessionId)).items.find((item) => item.id === id)?.document,
    async discard(sessionId, id) {
      for (const store of stores) {
        const stored = await store.read(sessionId).catch(ifUnreadable(() => {}))
        if (!stored?.items.some((item) => item.id === id)) continue
        await store.update(sessionId, (file) => file && storedAs(file.items.filter((item) => item.id !== id)))
      }
      onChange(sessionId)
    },
  }
}
