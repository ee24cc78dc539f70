// dsh writes one zstd frame for each batch of events. Frames are found from their headers alone (RFC 8878), which
// tells a torn last frame from damage before anything is decoded.
import { Decompress } from 'fzstd'
import { Xxh64 } from './xxh64.ts'

const FRAME_MAGIC = 0xfd2fb528
const SKIPPABLE_MAGIC = 0x184d2a5
const MAX_BLOCK_BYTES = 2 ** 17
const MAX_WINDOW_BYTES = 2 ** 25
const WINDOW_DESCRIPTOR_AT = 5
const BATCH_BYTES = 2 ** 18
const BATCH_FRAMES = 200

interface Frame {
  start: number
  end: number
  /** Where each block ends. A torn frame lists its whole blocks only. */
  blockEnds: number[]
  torn: boolean
  hasChecksum: boolean
  /** Without a window descriptor, the window is the whole content. */
  singleSegment: boolean
  windowSize: number
  /** It unpacks to this many bytes at least. */
  minimumSize: number
}

/** Unpacked bytes, and how far into the file they reach. */
type Piece = [bytes: Uint8Array, end: number]

/** Unpacks whole frames that lie back to back. Gives undefined if they unpack to too much, and throws on damage. */
export type Unpacker = (frames: Uint8Array) => Uint8Array[] | undefined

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
  const statedSize = readNumber(bytes, sizeAt, sizeBytes)
  const window = bytes[start + WINDOW_DESCRIPTOR_AT] ?? 0
  return {
    start,
    end,
    blockEnds,
    torn: end > bytes.length,
    hasChecksum: (descriptor & 4) > 0,
    singleSegment: singleSegment === 1,
    windowSize: singleSegment ? statedSize : 2 ** (10 + (window >> 3)) * (1 + (window & 7) / 8),
    minimumSize: Math.max(plainSize, statedSize),
  }
}

function endsInWholeFrame(bytes: Uint8Array, from: number): boolean {
  let start = bytes.length - 4
  while (start >= from && (bytes[start] !== 0x28 || readNumber(bytes, start, 4) !== FRAME_MAGIC)) start--
  return start >= from && scanFrame(bytes, start).end === bytes.length
}

/** The frames up to the first byte that belongs to none. */
export function scanFrames(bytes: Uint8Array): { frames: Frame[]; damagedAt?: number } {
  const frames: Frame[] = []
  for (let at = 0; at < bytes.length;) {
    const magic = readNumber(bytes, at, 4)
    if (magic >>> 4 === SKIPPABLE_MAGIC) {
      at += 8 + readNumber(bytes, at + 4, 4)
    } else if (magic === FRAME_MAGIC || at + 4 > bytes.length) {
      frames.push(scanFrame(bytes, at))
      at = frames[frames.length - 1].end
    } else {
      return { frames, damagedAt: at }
    }
  }
  // A wrong length in the middle of a file also runs past its end, but then whole frames follow.
  const last = frames.at(-1)
  return last?.torn && endsInWholeFrame(bytes, last.start + 4)
    ? { frames: frames.slice(0, -1), damagedAt: last.start }
    : { frames }
}

function* decode(bytes: Uint8Array, frame: Frame, windowSize: number): Generator<Piece> {
  const pieces: Uint8Array[] = []
  const stream = new Decompress((piece) => pieces.push(piece))
  const checksum = new Xxh64()
  let from = frame.start
  for (const end of frame.blockEnds) {
    const isLast = !frame.torn && end === frame.blockEnds.at(-1)
    const input = new Uint8Array(bytes.subarray(from, isLast ? frame.end : end))
    if (from === frame.start && !frame.singleSegment && windowSize < frame.windowSize) {
      input[WINDOW_DESCRIPTOR_AT] = Math.max(0, Math.ceil(Math.log2(windowSize)) - 10) << 3
    }
    stream.push(input, isLast)
    for (const piece of pieces.splice(0)) {
      checksum.add(piece)
      yield [piece, end]
    }
    from = end
  }
  if (frame.hasChecksum && !frame.torn && checksum.digest() !== readNumber(bytes, frame.end - 4, 4)) {
    throw new Error('wrong checksum')
  }
}

/**
 * Unpacks a frame block by block, so that memory stays bounded whatever it holds. Throws if it is damaged.
 *
 * dsh declares a 2 MiB window even for a frame of one line, and fzstd allocates and shifts all of it, which makes it
 * thirty times slower. So a small frame is first tried in a small window, and its checksum says if that was enough.
 */
function unpackPortably(bytes: Uint8Array, frame: Frame): Iterable<Piece> {
  const likelySize = (frame.end - frame.start) * 8
  const isSmall = !frame.singleSegment && frame.blockEnds.length === 1 && likelySize < MAX_BLOCK_BYTES
  if (isSmall && frame.hasChecksum && !frame.torn) {
    try {
      return [...decode(bytes, frame, likelySize)]
    } catch {
      // The full window decides whether it is damaged.
    }
  }
  const windowSize = frame.singleSegment
    ? frame.windowSize
    : Math.min(frame.windowSize, frame.blockEnds.length * MAX_BLOCK_BYTES)
  if (windowSize > MAX_WINDOW_BYTES) throw new Error('a window over 32 MiB')
  return decode(bytes, frame, windowSize)
}

function* unpackOne(bytes: Uint8Array, frame: Frame, unpacker?: Unpacker): Generator<Piece> {
  try {
    const pieces = frame.torn ? undefined : unpacker?.(bytes.subarray(frame.start, frame.end))
    yield* pieces?.map((piece): Piece => [piece, frame.end]) ?? unpackPortably(bytes, frame)
  } catch (error) {
    throw new Error(`the zstd frame at byte ${frame.start} cannot be unpacked (${(error as Error).message})`)
  }
}

function unpackBatch(batch: Uint8Array, unpacker?: Unpacker): Uint8Array[] | undefined {
  try {
    return unpacker?.(batch)
  } catch {
    return undefined
  }
}

/** With an `unpacker`, many frames go in one call. A batch that fails goes frame by frame, which finds the damage. */
export function* unpackFrames(bytes: Uint8Array, frames: Frame[], unpacker?: Unpacker): Generator<Piece> {
  for (let first = 0, next = 1; first < frames.length; first = next++) {
    const { start, torn } = frames[first]
    const limit = Math.min(frames.length, first + BATCH_FRAMES)
    while (next < limit && !frames[next].torn && frames[next].end - start < BATCH_BYTES) next++
    const { end } = frames[next - 1]
    const pieces = torn ? undefined : unpackBatch(bytes.subarray(start, end), unpacker)
    if (pieces) for (const piece of pieces) yield [piece, end]
    else for (const frame of frames.slice(first, next)) yield* unpackOne(bytes, frame, unpacker)
  }
}
