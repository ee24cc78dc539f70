/**
 * The buffer's size: more than a run of 4,096 tokens with 20 alternatives each. Once it is full, the endpoint has to
 * wait.
 */
const MAX_AHEAD_BYTES = 16 * 1024 * 1024

type Piece = { bytes: Uint8Array } | { fault: unknown }

/**
 * Gives a function that reads a body's next bytes, or `undefined` at its end. When a connection breaks, fetch discards
 * what it has not handed over, so the body is taken as fast as it comes, and a fault waits behind the bytes before it.
 */
export function readAhead(body: ReadableStream<Uint8Array>): () => Promise<Uint8Array | undefined> {
  const source = body.getReader()
  async function pull(queue: ReadableStreamDefaultController<Piece>): Promise<void> {
    try {
      const { done, value } = await source.read()
      if (!done) return queue.enqueue({ bytes: value })
    } catch (fault) {
      queue.enqueue({ fault })
    }
    queue.close()
  }
  const size = (piece: Piece): number => ('bytes' in piece ? piece.bytes.length : 0)
  const reader = new ReadableStream<Piece>({ pull }, { highWaterMark: MAX_AHEAD_BYTES, size }).getReader()
  return async () => {
    const { value } = await reader.read()
    if (value && 'fault' in value) throw value.fault
    return value?.bytes
  }
}
