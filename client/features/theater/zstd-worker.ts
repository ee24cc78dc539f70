// The script of the worker that unpacks a dropped file. See unpack-in-worker.ts.
import { errorMessage } from '../../../src/core/error-message.ts'
import { loadPortableUnpacker } from '../../../src/core/log/portable-zstd.ts'
import { scanFrames, type Unpacked } from '../../../src/core/log/zstd.ts'

/** The file, and after each pause the word to go on. */
export type Order = Uint8Array | 'more'

/** Each piece is reported at once, so the page has all that comes before a stall. */
export type Report =
  | { kind: 'ready' | 'paused' | 'done' }
  | { kind: 'piece'; piece: Unpacked }
  | { kind: 'failed'; reason: string }

/** It pauses after so many pieces, of 128 KiB at most, which bounds the memory of those that the page has yet to read. */
const PIECES_AHEAD = 256

const report = (message: Report): void => postMessage(message)

function unpackSome(pieces: Iterator<Unpacked>): Report {
  try {
    for (let count = 0; count < PIECES_AHEAD; count++) {
      const next = pieces.next()
      if (next.done) return { kind: 'done' }
      report({ kind: 'piece', piece: next.value })
    }
    return { kind: 'paused' }
  } catch (error) {
    return { kind: 'failed', reason: errorMessage(error) }
  }
}

async function start(): Promise<void> {
  const unpack = await loadPortableUnpacker()
  let pieces: Iterator<Unpacked>
  addEventListener('message', ({ data }: MessageEvent<Order>) => {
    if (data !== 'more') pieces = unpack(data, scanFrames(data).frames)
    report(unpackSome(pieces))
  })
  report({ kind: 'ready' })
}

// A rejection stays inside the worker, whereas a reported error reaches the page's `onerror`.
start().catch(reportError)
