// Not by name: a Node without zstd would then fail to load the whole command.
import zlib from 'node:zlib'
import { errorMessage } from '../error-message.ts'
import { LogError } from '../log/error.ts'
import { type Frame, frameError, type Piece } from '../log/zstd.ts'

const BATCH_BYTES = 2 ** 18
const BATCH_FRAMES = 200
const MAX_BATCH_OUTPUT_BYTES = 2 ** 26
const STREAM_PIECE_BYTES = 2 ** 18

interface Unpacked {
  buffer: Buffer
  engine: { bytesWritten: number }
}

/**
 * Unpacks whole frames that lie back to back. Gives undefined if they are damaged or unpack to too much.
 * Many versions of Node stop after one frame, without an error, so this goes on from wherever a call stopped.
 */
function unpackBatch(batch: Uint8Array): Uint8Array | undefined {
  const pieces: Uint8Array[] = []
  let room = MAX_BATCH_OUTPUT_BYTES
  try {
    for (let at = 0; at < batch.length;) {
      const options = { info: true, maxOutputLength: Math.max(1, room) }
      const { buffer, engine } = zlib.zstdDecompressSync(batch.subarray(at), options) as unknown as Unpacked
      if (engine.bytesWritten === 0) return undefined
      pieces.push(buffer)
      room -= buffer.length
      at += engine.bytesWritten
    }
  } catch {
    return undefined
  }
  return pieces.length === 1 ? pieces[0] : Buffer.concat(pieces)
}

/** One frame of any size. Of a torn one, the whole blocks. */
async function* streamFrame(bytes: Uint8Array, frame: Frame): AsyncGenerator<Piece> {
  const end = frame.torn ? frame.blockEnds.at(-1) : frame.end
  if (end === undefined) return
  const stream = zlib.createZstdDecompress({ chunkSize: STREAM_PIECE_BYTES, finishFlush: zlib.constants.ZSTD_e_flush })
  stream.end(bytes.subarray(frame.start, end))
  try {
    for await (const piece of stream) yield [piece as Buffer, frame.start + stream.bytesWritten]
  } catch (error) {
    throw frameError(frame, errorMessage(error))
  }
}

/** Many frames go in one call. A batch that fails goes frame by frame, which finds the damage. */
export async function* unpackZstd(bytes: Uint8Array, frames: Frame[]): AsyncGenerator<Piece> {
  if (!zlib.createZstdDecompress) throw new LogError('no-decoder', 'A .zstd log needs Node 22.19 or later.')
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
