import { unzipSync } from 'fflate'
import { ByteParser } from './byte-lines.ts'
import { checkLogSize, LogError } from './error.ts'
import type { SessionLog } from './model.ts'
import { isZstd, scanFrames, unpackFrame } from './zstd.ts'

export interface ReadOptions {
  /** Called often, with a share from 0 to 1. Return a promise to let other work run; throw to give up. */
  onProgress?: (share: number) => void | Promise<void>
}

const SLICE_BYTES = 2 ** 18
const LOG_NAME = /(?:^|\/)session(?:\.v\d+)?\.jsonl$/

/** Reads a plain, zstd or zip log, told apart by content. Rejects with a `LogError`. */
export async function readLog(file: Blob, options: ReadOptions = {}): Promise<SessionLog> {
  checkLogSize(file.size)
  const bytes = new Uint8Array(await file.arrayBuffer())
  if (isZstd(bytes)) return readZstd(bytes, options)
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 8
  return isZip ? readZip(bytes, options) : readPlain(bytes, options)
}

async function readPlain(bytes: Uint8Array, { onProgress }: ReadOptions): Promise<SessionLog> {
  const parser = new ByteParser()
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) {
    await onProgress?.(at / bytes.length)
    parser.add(bytes.subarray(at, at + SLICE_BYTES))
  }
  return parser.finish()
}

async function readZstd(bytes: Uint8Array, { onProgress }: ReadOptions): Promise<SessionLog> {
  const frames = scanFrames(bytes)
  checkLogSize(frames.reduce((sum, frame) => sum + frame.minimumSize, 0))
  const parser = new ByteParser()
  for (const frame of frames) {
    for (const piece of unpackFrame(bytes, frame)) {
      parser.add(piece)
      await onProgress?.(frame.start / bytes.length)
    }
  }
  return parser.finish(frames.at(-1)?.torn)
}

function unzipLogs(bytes: Uint8Array): [name: string, bytes: Uint8Array][] {
  let total = 0
  try {
    const files = unzipSync(bytes, {
      filter({ name, originalSize }) {
        if (!LOG_NAME.test(name)) return false
        checkLogSize((total += originalSize))
        return true
      },
    })
    return Object.entries(files)
  } catch (error) {
    if (error instanceof LogError) throw error
    throw new LogError('damaged', `The zip file is damaged or cut off: ${(error as Error).message}.`)
  }
}

async function readZip(bytes: Uint8Array, options: ReadOptions): Promise<SessionLog> {
  const depth = (name: string) => name.split('/').length
  const [main, ...others] = unzipLogs(bytes).sort(([a], [b]) => depth(a) - depth(b))
  if (!main) throw new LogError('not-a-log', 'The zip file holds no session.jsonl.')
  const log = await readPlain(main[1], options)
  for (const [name, content] of others) {
    try {
      log.subagents.push(await readPlain(content, { onProgress: () => options.onProgress?.(1) }))
    } catch (error) {
      throw error instanceof LogError ? new LogError(error.code, `${name}: ${error.message}`) : error
    }
  }
  return log
}
