// What a list needs of a log. Parsing its deltas would take most of the time, so only two of its lines are parsed.
import { type LogEvent, optionalText } from '../core/log/events.ts'
import { readLog, type SessionHeader } from '../core/log/index.ts'
import { isZstd, scanFrames } from '../core/log/zstd.ts'
import { readFileStart } from './log-guard.ts'
import { unpackZstd } from './native-zstd.ts'

/** dsh names a session during its first turn, so the beginning of the log is enough. */
const HEAD_BYTES = 48 * 1024
const MAX_UNPACKED_BYTES = 2 ** 22
/** The type of a title event. Its quotes are unescaped, so it cannot match the text of a message. */
const TITLE_TYPE = '"session/title"'

async function headOf(path: string): Promise<Buffer> {
  const bytes = readFileStart(path, HEAD_BYTES)
  if (!isZstd(bytes)) return bytes
  const pieces: Uint8Array[] = []
  let size = 0
  for await (const [piece] of unpackZstd(bytes, scanFrames(bytes).frames)) {
    pieces.push(piece)
    if ((size += piece.length) > MAX_UNPACKED_BYTES) break
  }
  return Buffer.concat(pieces)
}

function lastTitle(lines: Buffer): string {
  for (let at = lines.lastIndexOf(TITLE_TYPE); at > 0; at = lines.lastIndexOf(TITLE_TYPE, at - 1)) {
    const event = JSON.parse(lines.toString('utf8', lines.lastIndexOf('\n', at), lines.indexOf('\n', at))) as LogEvent
    if (event.type === 'session/title') return optionalText(event.data?.title) ?? ''
  }
  return ''
}

/** Throws for a file that is not a log. */
export async function readHead(path: string): Promise<{ header: SessionHeader; titleInHead: string }> {
  const head = await headOf(path)
  const { header } = await readLog(head.subarray(0, head.indexOf('\n') + 1 || undefined), unpackZstd)
  return { header, titleInHead: lastTitle(head.subarray(0, head.lastIndexOf('\n') + 1)) }
}
