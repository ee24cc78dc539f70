import { ByteParser } from './byte-lines.ts'
import { checkLogSize, LogError } from './error.ts'
import type { EventListener } from './lines.ts'
import type { SessionLog } from './model.ts'
import { newestLog } from './names.ts'
import { isZip, listZip, unpackEntry, type ZipEntry } from './zip.ts'
import { isZstd, scanFrames, type Unpacker } from './zstd.ts'

/** Called often, with a share from 0 to 1. Return a promise to let other work run; throw to give up. */
type OnProgress = (share: number) => void | Promise<void>

interface Reading {
  onProgress?: OnProgress
  onEvent?: EventListener
  /** Counts unpacked bytes, and throws once all the logs of the file together are over the limit. */
  count(bytes: number): void
}

/** Some unpacked bytes of a log, and how much of the file has been read, from 0 to 1. */
type Piece = [bytes: Uint8Array, share: number]
/** Iterating throws if the zstd or zip file around the log is damaged. */
type Pieces = Iterable<Piece> | AsyncIterable<Piece>

const SLICE_BYTES = 2 ** 17
const MEASURE_FROM_BYTES = 2 ** 27
/**
 * A log under another name than dsh's. This skips the `._` file of metadata that macOS adds for each file that it zips.
 */
const RENAMED_LOG = /(?:^|\/)(?!\._)[^/]+\.jsonl(?:\.zstd?)?$/

const depthOf = ({ name }: ZipEntry) => name.split('/').length

/** Reads a plain, zstd or zip log, told apart by content. Rejects with a `LogError`. */
export async function readLog(
  file: Blob | Uint8Array,
  unpackZstd: Unpacker,
  onProgress?: OnProgress,
  onEvent?: EventListener,
): Promise<SessionLog> {
  checkLogSize(file instanceof Uint8Array ? file.length : file.size)
  const bytes = file instanceof Uint8Array ? file : new Uint8Array(await file.arrayBuffer())
  let unpacked = 0
  const reading: Reading = { onProgress, onEvent, count: (length) => checkLogSize((unpacked += length)) }
  if (isZstd(bytes)) return readZstd(bytes, unpackZstd, reading)
  return isZip(bytes) ? readZip(bytes, unpackZstd, reading) : readPieces(slices(bytes), reading)
}

function* slices(bytes: Uint8Array): Iterable<Piece> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) yield [bytes.subarray(at, at + SLICE_BYTES), at / bytes.length]
}

async function readPieces(pieces: Pieces, { onProgress, onEvent, count }: Reading, torn = false): Promise<SessionLog> {
  const parser = new ByteParser(onEvent)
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
    count(piece.length)
    parser.add(piece)
    if ((unreported += piece.length) < SLICE_BYTES) continue
    unreported = 0
    await onProgress?.(share)
  }
  return parser.finish(torn)
}

function readZstd(bytes: Uint8Array, unpackZstd: Unpacker, reading: Reading): Promise<SessionLog> {
  const { frames, damagedAt } = scanFrames(bytes)
  checkLogSize(frames.reduce((sum, frame) => sum + frame.minimumSize, 0))
  const unpack = () => unpackZstd(bytes, frames)

  async function* pieces(): AsyncIterable<Piece> {
    let size = 0
    for await (const [piece, end] of unpack()) {
      // dsh's frames do not state their unpacked size. Once a log turns out large, unpack it once only to measure it,
      // so that one over the limit is refused before it fills the memory.
      if (size <= MEASURE_FROM_BYTES && (size += piece.length) > MEASURE_FROM_BYTES) {
        let total = 0
        for await (const [other] of unpack()) checkLogSize((total += other.length))
      }
      yield [piece, end / bytes.length]
    }
    if (damagedAt !== undefined) throw new Error(`there is no whole zstd frame at byte ${damagedAt}`)
  }
  return readPieces(pieces(), reading, frames.at(-1)?.torn)
}

/** The newest log of each folder, the least nested first. If no file has dsh's name for a log, any `.jsonl` counts. */
function logsInZip(bytes: Uint8Array): ZipEntry[] {
  let entries: ZipEntry[]
  try {
    entries = listZip(bytes)
  } catch (error) {
    throw new LogError('damaged', `The zip file is damaged or cut off: ${(error as Error).message}.`)
  }
  const folders = Map.groupBy(entries, ({ name }) => name.slice(0, name.lastIndexOf('/') + 1))
  const named = [...folders].flatMap(([folder, files]) => {
    const newest = newestLog(files.map(({ name }) => name.slice(folder.length)))
    return files.find(({ name }) => newest && name === folder + newest) ?? []
  })
  const logs = named.length > 0 ? named : entries.filter(({ name }) => RENAMED_LOG.test(name))
  return logs.sort((a, b) => depthOf(a) - depthOf(b))
}

/**
 * Reads one log in a zip. In a zipped session folder it is zstd, and is inflated whole first: `scanFrames` needs all of
 * it.
 */
async function readEntry(entry: ZipEntry, unpackZstd: Unpacker, reading: Reading): Promise<SessionLog> {
  let bytes: Uint8Array | undefined
  let length = 0
  try {
    for await (const [piece] of unpackEntry(entry)) {
      if (!bytes && !isZstd(piece)) break
      bytes ??= new Uint8Array(entry.size)
      bytes.set(piece, length)
      length += piece.length
    }
  } catch (error) {
    // If the entry is a plain log, `readPieces` meets the same damage below, and can name its line.
    if (bytes) throw new LogError('damaged', `The log is damaged: ${(error as Error).message}.`)
  }
  return bytes ? readZstd(bytes, unpackZstd, reading) : readPieces(unpackEntry(entry), reading)
}

/** The zip's main session: the least nested log, and among several of those, the one that is not a subagent's. */
function mainLog(entries: ZipEntry[], logs: SessionLog[]): SessionLog {
  const outer = logs.filter((_, at) => depthOf(entries[at]) === depthOf(entries[0]))
  const [main, ...others] = outer.length > 1 ? outer.filter(({ header }) => header.origin !== 'subagent') : outer
  if (main && others.length === 0) return main
  throw new LogError('not-a-log', `The zip file holds ${outer.length} separate sessions. Unpack it and choose one.`)
}

async function readZip(bytes: Uint8Array, unpackZstd: Unpacker, reading: Reading): Promise<SessionLog> {
  const entries = logsInZip(bytes)
  if (entries.length === 0) throw new LogError('not-a-log', 'The zip file holds no session.jsonl, plain or .zstd.')
  const total = entries.reduce((sum, entry) => sum + entry.size, 0)
  checkLogSize(total)
  const logs: SessionLog[] = []
  let done = 0
  for (const entry of entries) {
    const onProgress = (share: number) => reading.onProgress?.((done + share * entry.size) / total)
    try {
      logs.push(await readEntry(entry, unpackZstd, { ...reading, onProgress }))
    } catch (error) {
      throw error instanceof LogError ? new LogError(error.code, `${entry.name}: ${error.message}`) : error
    }
    done += entry.size
  }
  const main = mainLog(entries, logs)
  return { ...main, subagents: logs.filter((log) => log !== main) }
}
