// A zstd decoder for browsers, which have none that a page can call. The host and the CLI use Node's.
import { Decompress } from 'fzstd'
import xxhash, { type XXHashAPI } from 'xxhash-wasm'
import { frameError, readNumber, type Unpacked, WINDOW_DESCRIPTOR_AT, type ZstdFrame } from './zstd.ts'

const MAX_BLOCK_BYTES = 2 ** 17
const MAX_WINDOW_BYTES = 2 ** 25

/** fzstd does not check a frame's checksum, and a flipped bit often decodes to other, valid text. So this checks it. */
function* decode(bytes: Uint8Array, frame: ZstdFrame, windowSize: number, hashes: XXHashAPI): Generator<Unpacked> {
  const pieces: Uint8Array[] = []
  const stream = new Decompress((piece) => pieces.push(piece))
  const checksum = hashes.create64()
  let from = frame.start
  for (const end of frame.blockEnds) {
    const isLast = !frame.torn && end === frame.blockEnds.at(-1)
    const input = new Uint8Array(bytes.subarray(from, isLast ? frame.end : end))
    if (from === frame.start && !frame.singleSegment && windowSize < frame.windowSize) {
      input[WINDOW_DESCRIPTOR_AT] = Math.max(0, Math.ceil(Math.log2(windowSize)) - 10) << 3
    }
    stream.push(input, isLast)
    for (const piece of pieces.splice(0)) {
      checksum.update(piece)
      yield [piece, end]
    }
    from = end
  }
  if (!frame.hasChecksum || frame.torn) return
  // A frame ends with the low 32 bits of its content's XXH64.
  if (Number(BigInt.asUintN(32, checksum.digest())) !== readNumber(bytes, frame.end - 4, 4))
    throw new Error('wrong checksum')
}

/**
 * Unpacks a frame block by block, so that memory stays bounded whatever it holds. Throws if it is damaged.
 *
 * dsh declares a 2 MiB window even for a frame of one line, and fzstd allocates and shifts all of it, which makes it
 * thirty times slower. So a small frame is first tried in a small window, and its checksum says if that was enough.
 */
function unpackFrame(bytes: Uint8Array, frame: ZstdFrame, hashes: XXHashAPI): Iterable<Unpacked> {
  const likelySize = (frame.end - frame.start) * 8
  const isSmall = !frame.singleSegment && frame.blockEnds.length === 1 && likelySize < MAX_BLOCK_BYTES
  if (isSmall && frame.hasChecksum && !frame.torn) {
    try {
      return [...decode(bytes, frame, likelySize, hashes)]
    } catch {
      // The small window may have been too small. The frame is damaged only if it fails below too.
    }
  }
  const windowSize = frame.singleSegment
    ? frame.windowSize
    : Math.min(frame.windowSize, frame.blockEnds.length * MAX_BLOCK_BYTES)
  if (windowSize > MAX_WINDOW_BYTES) throw new Error('a window over 32 MiB')
  return decode(bytes, frame, windowSize, hashes)
}

/**
 * Compiles the checksum's WebAssembly, and gives an `Unpacker`. On some corrupt frames fzstd never returns, so run that
 * in a worker, which can be ended.
 */
export async function loadPortableUnpacker(): Promise<(bytes: Uint8Array, frames: ZstdFrame[]) => Generator<Unpacked>> {
  const hashes = await xxhash()
  return function* (bytes, frames) {
    for (const frame of frames) {
      try {
        yield* unpackFrame(bytes, frame, hashes)
      } catch (error) {
        throw frameError(frame, (error as Error).message)
      }
    }
  }
}
