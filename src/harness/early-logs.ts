// Repairs logs that dsh-promptlab 0.1.0 wrote on dsh 0.1.0. It logged Chat Mode's list of skills with a kind of source
// that later releases of dsh refuse to convert, so the session would not open after an upgrade.
import { copyFile, glob, readFile, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import * as v from 'valibot'
import { errorMessage } from '../core/error-message.ts'
import { isZstd, scanFrames } from '../core/log/zstd.ts'
import { type Context, requireService } from './context.ts'
import { openFileStore } from './files.ts'
import { writeAtomically } from './safe-writes.ts'
import { reportFailure } from './scope.ts'
import { OWN_EARLY_SOURCE, OWN_KIND } from './steps.ts'

/** The source as it was logged. Its quotes are unescaped, so it cannot match the text of a message. */
const REFUSED = `"source":${JSON.stringify({ kind: OWN_KIND })}`
const ACCEPTED = `"source":${JSON.stringify(OWN_EARLY_SOURCE)}`
const WITH_CHECKSUM = { params: { [constants.ZSTD_c_checksumFlag]: 1 } }

/** `upgrades/early-logs.json`. A log that has not changed since `checkedAt` is not read again. */
const Progress = v.object({ format: v.literal(1), checkedAt: v.number() })

/** Compresses again only the zstd frames that change, so a last frame that a crash cut off stays as it is. */
function mendFrames(bytes: Buffer, modeId: string): Buffer | undefined {
  const pieces: Uint8Array[] = []
  let copied = 0
  let isInMode = false
  for (const { start, end } of scanFrames(bytes).frames.filter(({ torn }) => !torn)) {
    const text = zstdDecompressSync(bytes.subarray(start, end)).toString()
    isInMode ||= text.includes(`"agentPreset":"${modeId}"`)
    // A session's mode is settled before its first turn.
    if (!isInMode && text.includes('"type":"turn/start"')) break
    if (!text.includes(REFUSED)) continue
    pieces.push(bytes.subarray(copied, start), zstdCompressSync(text.replaceAll(REFUSED, ACCEPTED), WITH_CHECKSUM))
    copied = end
  }
  return copied > 0 ? Buffer.concat([...pieces, bytes.subarray(copied)]) : undefined
}

/** The log with the accepted source, or undefined if it needs no change. */
export function mendLog(bytes: Buffer, modeId: string): Buffer | undefined {
  if (isZstd(bytes)) return mendFrames(bytes, modeId)
  // Latin-1 gives back every byte, also those of a character that a crash cut in two.
  return bytes.includes(REFUSED)
    ? Buffer.from(bytes.toString('latin1').replaceAll(REFUSED, ACCEPTED), 'latin1')
    : undefined
}

async function mendFile(path: string, modeId: string): Promise<void> {
  const mended = mendLog(await readFile(path), modeId)
  if (!mended) return
  await copyFile(path, `${path}.original`)
  await writeAtomically(path, mended)
}

async function mendFolder(ctx: Context, root: string, modeId: string): Promise<void> {
  const progress = openFileStore(ctx, 'upgrades', Progress)
  const [since, checkedAt] = [(await progress.read('early-logs'))?.checkedAt ?? 0, Date.now()]
  let [checked, failed] = [0, 0]
  for await (const name of glob('*/*/session.jsonl{,.zstd}', { cwd: root })) {
    const path = join(root, name)
    try {
      if ((await stat(path)).ctimeMs < since) continue
      checked++
      await mendFile(path, modeId)
    } catch (error) {
      failed++
      reportFailure(`preparing ${path} for this dsh`, errorMessage(error))
    }
  }
  if (checked > 0 && failed === 0) await progress.update('early-logs', () => ({ format: 1 as const, checkedAt }))
}

/**
 * Repairs the logs in the background, and keeps each original beside its log. It does nothing on dsh 0.1.0, which may
 * still be appending to them.
 */
export function mendEarlyLogs(ctx: Context, modeId: string): void {
  ctx.inject(['sessionPersistence'], (child) => {
    const persistence = requireService<{ root?: string; stat?: unknown }>(child, 'sessionPersistence')
    const { root } = persistence
    // Only dsh 0.1.0 lacks `stat`.
    if (!root || !persistence.stat) return
    mendFolder(child, root, modeId).catch((error) => reportFailure('preparing older sessions', errorMessage(error)))
  })
}
