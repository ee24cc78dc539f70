import { zstdDecompressSync } from 'node:zlib'
import type { Unpacker } from '../log/zstd.ts'

const MAX_OUTPUT_BYTES = 2 ** 26

interface Unpacked {
  buffer: Buffer
  engine: { bytesWritten: number }
}

/** Many versions of Node stop after one frame, without an error, so this goes on from wherever a call stopped. */
export const unpackZstd: Unpacker = (frames) => {
  const pieces: Uint8Array[] = []
  let room = MAX_OUTPUT_BYTES
  try {
    for (let at = 0; at < frames.length;) {
      const options = { info: true, maxOutputLength: Math.max(1, room) }
      const { buffer, engine } = zstdDecompressSync(frames.subarray(at), options) as unknown as Unpacked
      if (engine.bytesWritten === 0) return undefined
      pieces.push(buffer)
      room -= buffer.length
      at += engine.bytesWritten
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') return undefined
    throw error
  }
  return pieces
}
