// dsh writes one zstd frame for each batch of events. Frames are found from their headers alone (RFC 8878), which
// tells a torn last frame from damage before anything is decoded.

const FRAME_MAGIC = 0xfd2fb528
const SKIPPABLE_MAGIC = 0x184d2a5
export const WINDOW_DESCRIPTOR_AT = 5

export interface ZstdFrame {
  start: number
  end: number
  /** Where each block ends. A torn frame lists its whole blocks only. */
  blockEnds: number[]
  torn: boolean
  hasChecksum: boolean
  /** The frame's header states no window size, so the window is its whole content. */
  singleSegment: boolean
  windowSize: number
  /** The frame unpacks to at least this many bytes. */
  minimumSize: number
}

/** Unpacked bytes, and how far into the file they reach. */
export type Unpacked = [bytes: Uint8Array, end: number]

/** Unpacks the frames of a file in pieces of bounded size. Throws a `frameError` on damage. */
export type Unpacker = (bytes: Uint8Array, frames: ZstdFrame[]) => Iterable<Unpacked> | AsyncIterable<Unpacked>

export const frameError = ({ start }: ZstdFrame, reason: string): Error =>
  new Error(`the zstd frame at byte ${start} cannot be unpacked (${reason})`)

export function readNumber(bytes: Uint8Array, at: number, size: number): number {
  let value = 0
  for (let k = size - 1; k >= 0; k--) value = value * 256 + (bytes[at + k] ?? 0)
  return value
}

export function isZstd(bytes: Uint8Array): boolean {
  const magic = readNumber(bytes, 0, 4)
  return magic === FRAME_MAGIC || magic >>> 4 === SKIPPABLE_MAGIC
}

function scanFrame(bytes: Uint8Array, start: number): ZstdFrame {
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
export function scanFrames(bytes: Uint8Array): { frames: ZstdFrame[]; damagedAt?: number } {
  const frames: ZstdFrame[] = []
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
  // A frame with a damaged length also seems to run past the end of the file. Unlike a cut-off one, it has whole frames
  // after it.
  const last = frames.at(-1)
  return last?.torn && endsInWholeFrame(bytes, last.start + 4)
    ? { frames: frames.slice(0, -1), damagedAt: last.start }
    : { frames }
}
