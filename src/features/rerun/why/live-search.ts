import { errorMessage } from '../../../core/error-message.ts'
import type { Attempt } from '../../../core/log/index.ts'
import { type Progress, startingProgress } from '../../../core/trial/why/lab.ts'
import { runStudy, type Study, type StudyRun } from '../../../core/trial/why/study.ts'
import { reportFailure } from '../../../harness/scope.ts'
import type { SearchView } from './routes.ts'
import type { StoredSearch } from './store.ts'
import { endedView, runningView } from './view.ts'

export interface PreparedSearch extends Pick<StudyRun, 'send' | 'maxCalls'> {
  study: Study
  attempt: Attempt
  /** Changed in place. */
  record: StoredSearch
  store(): Promise<void>
}

/** A search while its calls are made. Each result is stored as it comes, so that a crash loses only those under way. */
export class LiveSearch {
  /** Rises with every change that a page shows. */
  revision = 0
  readonly listeners = new Set<() => void>()
  /** Settles when the last result is stored. Never rejects. */
  readonly ended: Promise<void>
  readonly #search: PreparedSearch
  readonly #stopped = new AbortController()
  #progress: Progress
  #result: { search?: SearchView } | undefined
  #unsaved: string | undefined

  constructor(search: PreparedSearch) {
    this.#search = search
    this.#progress = startingProgress(search.study.pieces.length)
    this.ended = this.#run()
  }

  stop(): Promise<void> {
    this.#stopped.abort()
    return this.ended
  }

  /** Undefined if the search has crashed. */
  view(): SearchView | undefined {
    const { study, record } = this.#search
    const view = this.#result ? this.#result.search : runningView(study, record, this.#progress)
    return view && { ...view, unsaved: this.#unsaved }
  }

  async #run(): Promise<void> {
    const { study, attempt, record, send, maxCalls } = this.#search
    try {
      const finding = await runStudy(study, record.ledger, {
        send,
        maxCalls,
        signal: this.#stopped.signal,
        onProgress: (progress) => {
          this.#progress = progress
          this.#changed()
        },
        onObserved: () => {
          void this.#save()
          this.#changed()
        },
      })
      record.halted = finding.halted
      await this.#save()
      this.#result = { search: endedView(study, attempt, record, finding) }
    } catch (error) {
      reportFailure('a search', errorMessage(error))
      this.#result = {}
    }
    this.#changed()
  }

  async #save(): Promise<void> {
    this.#unsaved = await this.#search.store().then(() => undefined, errorMessage)
  }

  #changed(): void {
    this.revision++
    for (const listener of this.listeners) listener()
  }
}
