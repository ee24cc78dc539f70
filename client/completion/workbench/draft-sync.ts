import { nanoid } from 'nanoid'
import { createSignal } from 'solid-js'
import { type Draft, draftRoute, type DraftSave, saveDraftRoute } from '../../../src/completion/playground/protocol.ts'
import { call } from '../../harness/api.ts'
import { stash, stashedSaves, unstash } from './stash.ts'

const SAVE_DELAY_MS = 400

export interface DraftOwner {
  current(): Draft
  /** Shows a draft that the host holds. */
  adopt(draft: Draft, isFirst: boolean): void
}

/** Keeps a page's draft and the host's in step. A page with unsaved changes never takes the host's. */
export class DraftSync {
  readonly #sessionId: string
  readonly #owner: DraftOwner
  readonly #writer = nanoid()
  readonly #isLoaded = createSignal(false)
  readonly #error = createSignal<unknown>()
  #revision = 0
  #hostRevision = 0
  #changes = 0
  #savedChanges = 0
  #timer: ReturnType<typeof setTimeout> | undefined
  /** Loads and saves take turns. */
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
    return this.#revision === 0
  }

  get isSaved(): boolean {
    return this.#changes === this.#savedChanges
  }

  /** The draft has changed. */
  touch(): void {
    if (this.isSaved) for (const event of ['beforeunload', 'pagehide']) window.addEventListener(event, this.#onLeave)
    this.#changes++
    this.#timer ??= setTimeout(() => this.sync(), SAVE_DELAY_MS)
  }

  /** For a change that the user did not make, which must not overrule what another page has saved since. */
  touchUnlessStale(): void {
    if (!this.isSaved || this.#hostRevision <= this.#revision) this.touch()
  }

  /** Saves or loads, whichever is due. After a failure the next change or the next word from the host tries again. */
  sync(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    this.#work = this.#work
      .then(() => (this.isSaved ? this.#load() : this.#save()))
      .then(
        () => void this.#error[1](undefined),
        (error: unknown) => {
          if (!this.isSaved) stash(this.#request())
          this.#error[1](error)
        },
      )
  }

  /** The host has this revision. Our own saves echo here too, and must not set off the next one early. */
  heard(revision: number): void {
    // It can go down: the count starts again when a damaged file is moved away.
    this.#hostRevision = revision
    if (this.#timer === undefined) this.sync()
  }

  #request(): DraftSave {
    return { sessionId: this.#sessionId, revision: this.#revision, writer: this.#writer, draft: this.#owner.current() }
  }

  /** If the text cannot be stashed either, the browser asks before it closes the page. */
  readonly #onLeave = (event: Event): void => {
    if (stash(this.#request())) return
    this.sync()
    event.preventDefault()
  }

  async #send(save: DraftSave): Promise<number> {
    const { revision } = await call(saveDraftRoute, save)
    unstash(save)
    return revision
  }

  async #save(): Promise<void> {
    const changes = this.#changes
    this.#revision = await this.#send(this.#request())
    this.#savedChanges = changes
    if (this.isSaved) for (const event of ['beforeunload', 'pagehide']) window.removeEventListener(event, this.#onLeave)
  }

  async #load(): Promise<void> {
    const isFirst = !this.isLoaded
    if (!isFirst && this.#hostRevision <= this.#revision) return
    if (isFirst) for (const save of stashedSaves(this.#sessionId)) await this.#send(save)
    const { revision, draft } = await call(draftRoute, { sessionId: this.#sessionId })
    if (!this.isSaved) return
    this.#revision = revision
    if (draft) this.#owner.adopt(draft, isFirst)
    this.#isLoaded[1](true)
  }
}
