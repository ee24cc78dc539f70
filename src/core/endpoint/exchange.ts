import { networkFailure, stalled } from './diagnose.ts'
import { CompletionError } from './failure.ts'
import { readAhead } from './read-ahead.ts'
import { completionsUrl, requestHeaders, type Target } from './target.ts'

const CLOSING_MS = 5000

/** One HTTP request to an endpoint. Every wait has a timeout, and every fault is thrown as a `CompletionError`. */
export class Exchange {
  readonly #target: Target
  readonly #signal: AbortSignal
  readonly #closed = new AbortController()
  #answered = false
  #closingTimer: ReturnType<typeof setTimeout> | undefined

  constructor(target: Target, signal: AbortSignal) {
    this.#target = target
    this.#signal = signal
  }

  async post(
    json: BodyInit,
    url = completionsUrl(this.#target.baseUrl),
    headers = requestHeaders(this.#target),
  ): Promise<Response> {
    this.throwIfAborted()
    // fetch gets a signal of our own. It adds a stack to its signal's abort reason, and if that reason is dsh's, dsh
    // then fails to log the end of the cancelled turn.
    this.#signal.addEventListener('abort', () => this.close(), { signal: this.#closed.signal })
    const response = await this.#wait(
      fetch(url, {
        method: 'POST',
        headers,
        body: json,
        // A redirect would take the prompt to a server that the user never named.
        redirect: 'manual',
        signal: this.#closed.signal,
      }),
    )
    this.#answered = true
    return response
  }

  /** The body as it arrives. What came before a fault is yielded before that fault is thrown. */
  async *read(response: Response): AsyncGenerator<string> {
    if (!response.body) return
    const next = readAhead(response.body)
    const decoder = new TextDecoder()
    for (;;) {
      const bytes = await this.#wait(next())
      if (!bytes) return
      yield decoder.decode(bytes, { stream: true })
    }
  }

  /**
   * Pass true once the text is complete. A server that still holds the connection open is then cut off after a short
   * wait.
   */
  setClosing(isClosing: boolean): void {
    if (!isClosing) clearTimeout(this.#closingTimer)
    const delay = Math.min(CLOSING_MS, this.#target.stallMs)
    this.#closingTimer = isClosing ? (this.#closingTimer ?? setTimeout(() => this.close(), delay)) : undefined
  }

  throwIfAborted(): void {
    if (this.#signal.aborted) throw new CompletionError({ code: 'ABORTED', message: 'The run was stopped.' })
  }

  /** Closes the socket, unless the response was read to its end. */
  close(): void {
    clearTimeout(this.#closingTimer)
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
