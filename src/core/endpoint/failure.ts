import type { Failure } from '../log/index.ts'

/** dsh recognises an error by its own `code` and `failure` properties, and retries by the code. */
export class CompletionError extends Error {
  override readonly name = 'CompletionError'
  readonly code: string
  readonly failure: Failure

  constructor(failure: Failure) {
    super(failure.message)
    this.code = failure.code
    this.failure = failure
  }
}
