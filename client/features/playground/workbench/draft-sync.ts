import { nanoid } from 'nanoid'
import { type Draft, draftRoute, type DraftSave, saveDraftRoute } from '../../../../src/features/playground/routes.ts'
import { RouteError } from '../../../../src/wire/route.ts'
import { call } from '../../../api/transport.ts'
import { createCell } from './cell.ts'
import { stash, stashedSaves, unstash, unstashIfUnchanged } from './stash.ts'

const SAVE_DELAY_MS = 400
const RETRY_MS = 3000
/** A page in which the user has typed this recently keeps its text, although another has saved since. */
const TYPING_PAUSE_MS = 1500

export interface DraftOwner {
  current(): Draft
  /** Shows a draft that was made elsewhere. */
  adopt(draft: Draft, isFirst: boolean): void
}

/** Keeps a page's draft and the host's in step. A page with unsaved changes never takes the host's. */
export class DraftSync {
  readonly #sessionId: string
  readonly #owner: DraftOwner
  readonly #writer = nanoid()
  readonly #isLoaded = createCell(false)
  readonly #error = createCell<unknown>(undefined)
  #revision = 0
  #hostRevision = 0
  #changes = 0
  #savedChanges = 0
  /** The number of the last change that the user made, and its time. */
  #typed = { change: 0, at: -Infinity }
  /** Saves that earlier pages stashed in the browser, and that the host has not stored yet. */
  #leftBehind: DraftSave[] = []
  /** The stashed save that this page opened on, because the host could not store it. */
  #takenOver: DraftSave | undefined
  #timer: ReturnType<typeof setTimeout> | undefined
  /** The queue of loads and saves, which run one at a time. */
  #work = Promise.resolve()

  constructor(sessionId: string, owner: DraftOwner) {
    this.#sessionId = sessionId
    this.#owner = owner
  }

  get isLoaded(): boolean {
    return this.#isLoaded[0]()
  }

  get error(): unknown {
    return this.#error[0]()
  }

  /** The host has never saved a draft for this session. */
  get isNew(): boolean {
    return this.#revision === 0 && this.#takenOver === undefined
  }

  get isSaved(): boolean {
    return this.#changes === this.#savedChanges
  }

  /** The draft has changed. A change that was only `streamed` never overrules what another page has saved since. */
  touch(origin: 'typed' | 'streamed' = 'typed'): void {
    if (this.isSaved) {
      for (const event of ['beforeunload', 'pagehide']) window.addEventListener(event, this.#onLeave)
      this.#cancelTimer()
    }
    this.#changes++
    if (origin === 'typed') this.#typed = { change: this.#changes, at: performance.now() }
    this.#syncIn(SAVE_DELAY_MS)
  }

  /** Saves or loads, whichever is due. Never rejects. A failed save is tried again until it goes through. */
  sync(): Promise<void> {
    this.#cancelTimer()
    return (this.#work = this.#work
      .then(() => (this.isSaved ? this.#load() : this.#save()))
      .then(() => this.#recover())
      .then(
        () => void this.#error[1](undefined),
        (error: unknown) => {
          if (!this.isSaved) this.#stash()
          if (!this.isSaved || this.#leftBehind.length > 0) this.#syncIn(RETRY_MS)
          this.#error[1](error)
        },
      ))
  }

  /** Takes the host's revision from the feed. The feed reports our own saves too, which must not hasten the next save. */
  heard(revision: number): void {
    // The revision can go down: the count starts again when a damaged file is moved away.
    this.#hostRevision = revision
    if (this.#timer === undefined || this.error) void this.sync()
  }

  #syncIn(delayMs: number): void {
    this.#timer ??= setTimeout(() => this.sync(), delayMs)
  }

  #cancelTimer(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }

  #request(): DraftSave {
    return { sessionId: this.#sessionId, revision: this.#revision, writer: this.#writer, draft: this.#owner.current() }
  }

  get #hasUnsavedTyping(): boolean {
    return this.#typed.change > this.#savedChanges
  }

  /** Keeps unsaved typing in the browser's storage. False if there is no room for it. */
  #stash(): boolean {
    if (!this.#hasUnsavedTyping) return true
    const isStashed = stash(this.#request())
    if (isStashed && this.#takenOver) unstashIfUnchanged(this.#takenOver)
    return isStashed
  }

  /** If the text cannot be stashed either, the browser asks before it closes the page. */
  readonly #onLeave = (event: Event): void => {
    if (this.#stash()) return
    void this.sync()
    event.preventDefault()
  }

  async #save(): Promise<void> {
    const changes = this.#changes
    const save = this.#request()
    const { revision } = await call(saveDraftRoute, { ...save, origin: this.#hasUnsavedTyping ? 'typed' : 'streamed' })
    this.#revision = revision
    this.#savedChanges = changes
    if (this.#takenOver) unstashIfUnchanged(this.#takenOver)
    this.#takenOver = undefined
    // While a page closes, its last keys are stashed and the answer to an earlier save may still come.
    if (!this.#hasUnsavedTyping) unstash(save)
    if (!this.isSaved) return
    for (const event of ['beforeunload', 'pagehide']) window.removeEventListener(event, this.#onLeave)
    if (this.#hostRevision > revision) this.#syncIn(0)
  }

  async #recover(): Promise<void> {
    for (const save of this.#leftBehind) {
      await call(saveDraftRoute, { ...save, origin: 'recovered' })
      unstashIfUnchanged(save)
      this.#leftBehind = this.#leftBehind.slice(1)
    }
  }

  /** Where the host cannot store what an earlier page left unsaved, this page opens on that text and goes on trying. */
  async #loadFirst(): Promise<void> {
    this.#leftBehind = stashedSaves(this.#sessionId).sort((a, b) => b.revision - a.revision)
    try {
      await this.#recover()
    } catch {
      this.#takenOver = this.#leftBehind.shift()!
    }
    const { revision, draft } = this.#takenOver ?? (await this.#fetchFirst())
    this.#revision = revision
    if (draft) this.#owner.adopt(draft, true)
    if (this.#takenOver) this.touch()
    this.#isLoaded[1](true)
    if (this.#takenOver) await this.#save()
  }

  /** The session works without a draft that cannot be read. The feed names the file, and the host refuses to replace it. */
  async #fetchFirst(): Promise<{ revision: number; draft?: Draft }> {
    try {
      return await call(draftRoute, { sessionId: this.#sessionId })
    } catch (error) {
      if (error instanceof RouteError && error.code === 'unreadable') return { revision: 0 }
      throw error
    }
  }

  async #load(): Promise<void> {
    if (!this.isLoaded) return this.#loadFirst()
    if (this.#hostRevision <= this.#revision) return
    const pauseLeftMs = this.#typed.at + TYPING_PAUSE_MS - performance.now()
    if (pauseLeftMs > 0) return this.#syncIn(pauseLeftMs)
    const { revision, draft } = await call(draftRoute, { sessionId: this.#sessionId })
    if (!this.isSaved) return
    this.#revision = revision
    if (draft) this.#owner.adopt(draft, false)
  }
}
