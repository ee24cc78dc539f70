import { networkFailure, stalled } from './diagnose.ts'
import { CompletionError } from './failure.ts'
import { completionsUrl, requestHeaders, type Target } from './target.ts'

/** One HTTP request. Each wait on it ends in time, and every fault comes out as a `CompletionError`. */
export class Exchange {
  readonly #target: Target
  readonly #signal: AbortSignal
  readonly #closed = new AbortController()
  #answered = false

  constructor(target: Target, signal: AbortSignal) {
    this.#target = target
    this.#signal = signal
  }

  async post(body: object): Promise<Response> {
    this.throwIfAborted()
    // fetch adds a stack to the reason of a signal that it is given, and dsh then fails to log its cancelled turn's end.
    this.#signal.addEventListener('abort', () => this.close(), { signal: this.#closed.signal })
    const response = await this.#wait(
      fetch(completionsUrl(this.#target.baseUrl), {
        method: 'POST',
        headers: requestHeaders(this.#target),
        body: JSON.stringify(body),
        // A redirect would take the prompt to a server that the user never named.
        redirect: 'manual',
        signal: this.#closed.signal,
      }),
    )
    this.#answered = true
    return response
  }

  /** The body as it arrives. Nothing is read ahead, so a slow consumer slows the endpoint down. */
  async *read(response: Response): AsyncGenerator<string> {
    const reader = response.body?.getReader()
    const decoder = new TextDecoder()
    while (reader) {
      const { done, value } = await this.#wait(reader.read())
      if (done) return
      yield decoder.decode(value, { stream: true })
    }
  }

  throwIfAborted(): void {
    if (this.#signal.aborted) throw new CompletionError({ code: 'ABORTED', message: 'The run was stopped.' })
  }

  /** Closes the socket, unless the response was read to its end. */
  close(): void {
    this.#closed.abort()
  }

  async #wait<T>(pending: Promise<T>): Promise<T> {
    const timer = setTimeout(() => this.close(), this.#target.stallMs)
    try {
      return await pending
    } catch (error) {
      this.throwIfAborted()
      if (this.#closed.signal.aborted) throw new CompletionError(stalled(this.#target))
      throw new CompletionError(networkFailure(this.#target, error, this.#answered))
    } finally {
      clearTimeout(timer)
    }
  }
}
