// dsh writes one zstd frame for each batch of events. Frames are found from their headers alone (RFC 8878), which
// tells a torn last frame from damage before anything is decoded.
import { Decompress } from 'fzstd'
import { LogError } from './error.ts'

const FRAME_MAGIC = 0xfd2fb528
const SKIPPABLE_MAGIC = 0x184d2a5

export interface Frame {
  start: number
  end: number
  /** Where each block ends. A torn frame lists its whole blocks only. */
  blockEnds: number[]
  torn: boolean
  /** It unpacks to this many bytes at least. */
  minimumSize: number
}

function readNumber(bytes: Uint8Array, at: number, size: number): number {
  let value = 0
  for (let k = size - 1; k >= 0; k--) value = value * 256 + (bytes[at + k] ?? 0)
  return value
}

export function isZstd(bytes: Uint8Array): boolean {
  const magic = readNumber(bytes, 0, 4)
  return magic === FRAME_MAGIC || magic >>> 4 === SKIPPABLE_MAGIC
}

function scanFrame(bytes: Uint8Array, start: number): Frame {
  const descriptor = bytes[start + 4] ?? 0
  const singleSegment = (descriptor >> 5) & 1
  const sizeBytes = [singleSegment, 2, 4, 8][descriptor >> 6]
  const sizeAt = start + 6 - singleSegment + [0, 1, 2, 4][descriptor & 3]
  const blockEnds: number[] = []
  let plainSize = 0
  let at = sizeAt + sizeBytes
  let last = false
  while (!last && at <= bytes.length) {
    const header = readNumber(bytes, at, 3)
    const [type, size] = [(header >> 1) & 3, header >> 3]
    last = (header & 1) === 1
    at += 3 + (type === 1 ? 1 : size)
    if (at > bytes.length) break
    if (type < 2) plainSize += size
    blockEnds.push(at)
  }
  const end = at + (descriptor & 4)
  const minimumSize = Math.max(plainSize, readNumber(bytes, sizeAt, sizeBytes))
  return { start, end, blockEnds, torn: end > bytes.length, minimumSize }
}

export function scanFrames(bytes: Uint8Array): Frame[] {
  const frames: Frame[] = []
  for (let at = 0; at < bytes.length;) {
    const magic = readNumber(bytes, at, 4)
    if (magic >>> 4 === SKIPPABLE_MAGIC) {
      at += 8 + readNumber(bytes, at + 4, 4)
    } else if (magic === FRAME_MAGIC || at + 4 > bytes.length) {
      frames.push(scanFrame(bytes, at))
      at = frames[frames.length - 1].end
    } else {
      throw new LogError('damaged', `The log is damaged at byte ${at}: no zstd frame starts there.`)
    }
  }
  return frames
}

/** Unpacks a frame block by block, so that memory stays bounded whatever it holds. */
export function* unpackFrame(bytes: Uint8Array, frame: Frame): Generator<Uint8Array> {
  const pieces: Uint8Array[] = []
  const stream = new Decompress((piece) => pieces.push(piece))
  let from = frame.start
  for (const end of frame.blockEnds) {
    const isLast = !frame.torn && end === frame.blockEnds.at(-1)
    stream.push(bytes.subarray(from, isLast ? frame.end : end), isLast)
    yield* pieces.splice(0)
    from = end
  }
}
