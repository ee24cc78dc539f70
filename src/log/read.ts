import { ByteParser } from './byte-lines.ts'
import { checkLogSize, LogError } from './error.ts'
import type { SessionLog } from './model.ts'
import { isZip, listZip, unpackEntry, type ZipEntry } from './zip.ts'
import { isZstd, scanFrames, type Unpacker } from './zstd.ts'

/** Called often, with a share from 0 to 1. Return a promise to let other work run; throw to give up. */
type OnProgress = (share: number) => void | Promise<void>

/** Some bytes of a log, and the share of it that is done. */
type Piece = [bytes: Uint8Array, share: number]
/** A throw says what is wrong with the container. */
type Pieces = Iterable<Piece> | AsyncIterable<Piece>

const SLICE_BYTES = 2 ** 17
const MEASURE_FROM_BYTES = 2 ** 27
const LOG_NAME = /(?:^|\/)session(?:\.v\d+)?\.jsonl$/

/** Reads a plain, zstd or zip log, told apart by content. Rejects with a `LogError`. */
export async function readLog(
  file: Blob | Uint8Array,
  unpackZstd: Unpacker,
  onProgress?: OnProgress,
): Promise<SessionLog> {
  checkLogSize(file instanceof Uint8Array ? file.length : file.size)
  const bytes = file instanceof Uint8Array ? file : new Uint8Array(await file.arrayBuffer())
  if (isZstd(bytes)) return readZstd(bytes, unpackZstd, onProgress)
  return isZip(bytes) ? readZip(bytes, onProgress) : readPieces(slices(bytes), onProgress)
}

function* slices(bytes: Uint8Array): Iterable<Piece> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) yield [bytes.subarray(at, at + SLICE_BYTES), at / bytes.length]
}

async function readPieces(pieces: Pieces, onProgress?: OnProgress, torn = false): Promise<SessionLog> {
  const parser = new ByteParser()
  async function* blamingTheLine(): AsyncIterable<Piece> {
    try {
      yield* pieces
    } catch (error) {
      if (error instanceof LogError) throw error
      throw new LogError('damaged', `The log is damaged at line ${parser.line}: ${(error as Error).message}.`)
    }
  }
  let unreported = 0
  for await (const [piece, share] of blamingTheLine()) {
    parser.add(piece)
    if ((unreported += piece.length) < SLICE_BYTES) continue
    unreported = 0
    await onProgress?.(share)
  }
  return parser.finish(torn)
}

function readZstd(bytes: Uint8Array, unpackZstd: Unpacker, onProgress?: OnProgress): Promise<SessionLog> {
  const { frames, damagedAt } = scanFrames(bytes)
  checkLogSize(frames.reduce((sum, frame) => sum + frame.minimumSize, 0))
  const unpack = () => unpackZstd(bytes, frames)

  async function* pieces(): AsyncIterable<Piece> {
    let size = 0
    for await (const [piece, end] of unpack()) {
      // dsh's frames state no size. A log that turns out large is measured before more of it is kept.
      if (size <= MEASURE_FROM_BYTES && (size += piece.length) > MEASURE_FROM_BYTES) {
        let total = 0
        for await (const [other] of unpack()) checkLogSize((total += other.length))
      }
      yield [piece, end / bytes.length]
    }
    if (damagedAt !== undefined) throw new Error(`there is no whole zstd frame at byte ${damagedAt}`)
  }
  return readPieces(pieces(), onProgress, frames.at(-1)?.torn)
}

function logsInZip(bytes: Uint8Array): ZipEntry[] {
  const depth = (entry: ZipEntry) => entry.name.split('/').length
  try {
    return listZip(bytes)
      .filter((entry) => LOG_NAME.test(entry.name))
      .sort((a, b) => depth(a) - depth(b))
  } catch (error) {
    throw new LogError('damaged', `The zip file is damaged or cut off: ${(error as Error).message}.`)
  }
}

async function readZip(bytes: Uint8Array, onProgress?: OnProgress): Promise<SessionLog> {
  const entries = logsInZip(bytes)
  if (entries.length === 0) throw new LogError('not-a-log', 'The zip file holds no session.jsonl.')
  const total = entries.reduce((sum, entry) => sum + entry.size, 0)
  checkLogSize(total)
  const logs: SessionLog[] = []
  let done = 0
  for (const entry of entries) {
    try {
      logs.push(await readPieces(unpackEntry(entry), (share) => onProgress?.((done + share * entry.size) / total)))
    } catch (error) {
      throw error instanceof LogError ? new LogError(error.code, `${entry.name}: ${error.message}`) : error
    }
    done += entry.size
  }
  return { ...logs[0], subagents: logs.slice(1) }
}
