import { constants, createZstdDecompress, zstdDecompressSync } from 'node:zlib'
import { errorMessage } from '../core/error-message.ts'
import { frameError, type Unpacked, type ZstdFrame } from '../core/log/zstd.ts'

const BATCH_BYTES = 2 ** 18
const BATCH_FRAMES = 200
const MAX_BATCH_OUTPUT_BYTES = 2 ** 26
const STREAM_PIECE_BYTES = 2 ** 18

/** Unpacks whole frames that lie back to back. Gives undefined if they are damaged or unpack to too much. */
function unpackBatch(batch: Uint8Array): Uint8Array | undefined {
  try {
    return zstdDecompressSync(batch, { maxOutputLength: MAX_BATCH_OUTPUT_BYTES })
  } catch {
    return undefined
  }
}

/** Unpacks one zstd frame of any size. If the frame is cut off, it unpacks the blocks that are whole. */
async function* streamFrame(bytes: Uint8Array, frame: ZstdFrame): AsyncGenerator<Unpacked> {
  const end = frame.torn ? frame.blockEnds.at(-1) : frame.end
  if (end === undefined) return
  const stream = createZstdDecompress({ chunkSize: STREAM_PIECE_BYTES, finishFlush: constants.ZSTD_e_flush })
  stream.end(bytes.subarray(frame.start, end))
  try {
    for await (const piece of stream) yield [piece as Buffer, frame.start + stream.bytesWritten]
  } catch (error) {
    throw frameError(frame, errorMessage(error))
  }
}

/**
 * Unpacks zstd frames in batches, for speed. A batch that fails is unpacked frame by frame, which locates the damage.
 */
export async function* unpackZstd(bytes: Uint8Array, frames: ZstdFrame[]): AsyncGenerator<Unpacked> {
  for (let first = 0, next = 1; first < frames.length; first = next++) {
    const { start, torn } = frames[first]
    const limit = Math.min(frames.length, first + BATCH_FRAMES)
    while (next < limit && !frames[next].torn && frames[next].end - start < BATCH_BYTES) next++
    const { end } = frames[next - 1]
    const batch = torn ? undefined : unpackBatch(bytes.subarray(start, end))
    if (batch) yield [batch, end]
    else for (const frame of frames.slice(first, next)) yield* streamFrame(bytes, frame)
  }
}
