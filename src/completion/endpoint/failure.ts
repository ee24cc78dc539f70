/** dsh's record of a failed call. It is logged as lossless JSON, so a member is absent, never undefined. */
export interface Failure {
  message: string
  code: string
  status?: number
  providerRetryAfterMs?: number
  requestId?: string
}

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
