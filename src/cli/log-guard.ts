// No command writes into a session log. A log is known by its content, so its name and any links to it do not matter.
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { isZip } from '../core/log/zip.ts'
import { isZstd } from '../core/log/zstd.ts'

const HEAD_BYTES = 2 ** 14
/** Matches a log's header line or an event's line. It also matches a log that is damaged or of a later format. */
const LOG_LINE = /^[^\n{]{0,4}\{[^\n]*?"(?:type" *: *"session"|seq0?" *: *\d)/m

/** A file's first `length` bytes, or all of a shorter one. */
export function readFileStart(path: string, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length)
  const file = openSync(path, 'r')
  try {
    return buffer.subarray(0, readSync(file, buffer, 0, length, 0))
  } finally {
    closeSync(file)
  }
}

/** Whether a regular file is a session log, or is packed as logs are. No command writes zstd or zip. */
export function holdsLog(path: string): boolean {
  const head = readFileStart(path, HEAD_BYTES)
  // Without its zero bytes, UTF-16 reads as plain text.
  return isZstd(head) || isZip(head) || LOG_LINE.test(head.toString('latin1').replaceAll('\0', ''))
}

/** Whether an output was redirected into a log, as by `>>`. False where the system cannot open it again to read it. */
export function isLogDescriptor(descriptor: number): boolean {
  try {
    return fstatSync(descriptor).isFile() && holdsLog(`/dev/fd/${descriptor}`)
  } catch {
    return false
  }
}
