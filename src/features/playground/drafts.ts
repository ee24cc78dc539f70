import { hash } from 'node:crypto'
import { nanoid } from 'nanoid'
import { commonPrefixLength, commonSuffixLength } from '../../core/text.ts'
import type { Context } from '../../harness/context.ts'
import { ifUnreadable, openFileStore } from '../../harness/files.ts'
import { type Changes, createChanges } from './changes.ts'
import type { Draft, DraftSave, RunsLine, SaveOrigin } from './routes.ts'
import { openSetAsideFiles, type SetAside, setAsideIn } from './set-aside.ts'
import { DraftFile } from './stored.ts'

export interface Drafts {
  setAside: SetAside
  read(sessionId: string): Promise<{ revision: number; draft?: Draft }>
  /** What a page needs to know to follow the draft and the set-aside texts. It names each file that is unreadable. */
  news(sessionId: string): Promise<Extract<RunsLine, { kind: 'draft' }>>
  /**
   * Gives the revision that the page now has. If its text and the stored one have grown apart, one is set aside first.
   */
  save(save: DraftSave, origin?: SaveOrigin): Promise<number>
  /** Gives a session its first draft, if `making` resolves to one. Until then, reads of that session wait. */
  seed(sessionId: string, making: Promise<Draft | undefined>): Promise<void>
  /** The sessions that have a draft or set-aside texts. */
  sessionIds(): Promise<string[]>
  remove(sessionId: string): Promise<void>
  /** Calls the listener when the session's draft or set-aside texts change, in this process or in another. */
  watch: Changes['watch']
  /** Hears of each write by this process. */
  onWrite(listener: (sessionId: string) => void): void
}

/** Whether `text` is `earlier` with at most one insertion, so that replacing `earlier` with it loses nothing. */
function holds(text: string, earlier: string): boolean {
  const start = commonPrefixLength(text, earlier)
  return start + commonSuffixLength(text, earlier, start) >= earlier.length
}

/** The id under which the text that a page saved as this revision is set aside. */
const idOf = ({ writer, revision }: Pick<DraftSave, 'writer' | 'revision'>): string =>
  hash('sha256', `${writer} ${revision}`, 'base64url').slice(0, 21)

export function openDrafts(ctx: Context): Drafts {
  const drafts = openFileStore(ctx, 'drafts', DraftFile)
  const setAsideFiles = openSetAsideFiles(ctx)
  const stores = [drafts, ...setAsideFiles]
  const changes = createChanges()
  const seeding = new Map<string, Promise<unknown>>()
  const writeListeners: ((sessionId: string) => void)[] = []
  const setAside = setAsideIn(setAsideFiles, announce)

  function announce(sessionId: string): void {
    changes.emit(sessionId)
    for (const listener of writeListeners) listener(sessionId)
  }

  /**
   * Decides whether a save that began from an outdated revision replaces the stored draft. The text that loses is set
   * aside, unless the other one contains it or it is the same page's earlier save. A `streamed` save is only dropped,
   * since its run holds its text.
   */
  async function overrules(request: DraftSave, origin: SaveOrigin, stored: DraftFile): Promise<boolean> {
    const { sessionId, draft } = request
    const isOwn = stored.writer === request.writer
    if (origin === 'streamed') return false
    // A page's own last save is never a conflict, even if the answer to it was lost.
    if ((isOwn && origin === 'typed') || holds(draft.text, stored.draft.text)) return true
    if (origin === 'typed' || isOwn) {
      await setAside.add(sessionId, stored.draft, { id: idOf(stored), conflict: !isOwn })
      return true
    }
    if (!holds(stored.draft.text, draft.text)) await setAside.add(sessionId, draft, { conflict: true })
    return false
  }

  async function save(request: DraftSave, origin: SaveOrigin = 'typed'): Promise<number> {
    const { sessionId, draft } = request
    let { revision } = request
    let wasOvertaken = false
    await drafts.update(sessionId, async (stored) => {
      const isStale = stored !== undefined && stored.revision !== request.revision
      if (isStale && !(await overrules(request, origin, stored))) return stored
      wasOvertaken = isStale
      revision = (stored?.revision ?? 0) + 1
      // A `streamed` save is no edit, so the earlier writer is kept. That page's next save then counts as its own, and
      // is no conflict.
      const writer = (origin === 'streamed' && stored?.writer) || request.writer
      return { format: 1 as const, revision, writer, draft }
    })
    announce(sessionId)
    // Another page's save may have set this page's last text aside. The draft now continues that text, so the copy can
    // go.
    if (wasOvertaken && origin === 'typed') await setAside.discard(sessionId, idOf(request)).catch(() => {})
    return revision
  }

  async function read(sessionId: string): ReturnType<Drafts['read']> {
    await seeding.get(sessionId)
    const stored = await drafts.read(sessionId)
    return { revision: stored?.revision ?? 0, draft: stored?.draft }
  }

  return {
    setAside,
    save,
    read,
    async news(sessionId) {
      const { items, unreadable } = await setAside.list(sessionId)
      const saved = await read(sessionId).catch(ifUnreadable((message) => unreadable.push(message)))
      return { kind: 'draft', revision: saved?.revision ?? 0, shelf: items, unreadable }
    },
    seed(sessionId, making) {
      const seeded = making.then(async (draft) => {
        if (!draft) return
        await drafts.update(sessionId, (stored) => stored ?? { format: 1, revision: 1, writer: nanoid(), draft })
        announce(sessionId)
      })
      seeding.set(sessionId, Promise.allSettled([seeded]))
      return seeded.finally(() => seeding.delete(sessionId))
    },
    sessionIds: async () => [...new Set((await Promise.all(stores.map((store) => store.keys()))).flat())],
    remove: async (sessionId) => void (await Promise.all(stores.map((store) => store.remove(sessionId)))),
    watch(sessionId, listener) {
      const undos = [changes, ...stores].map((source) => source.watch(sessionId, listener))
      return () => undos.forEach((undo) => undo())
    },
    onWrite: (listener) => void writeListeners.push(listener),
  }
}
