import { constants, zstdCompressSync } from 'node:zlib'
import { strToU8, zipSync } from 'fflate'

/** One frame as dsh writes it: with a checksum, a 2 MiB window and no stated size. */
export function zstdFrame(content: string | Uint8Array): Buffer {
  const params = { [constants.ZSTD_c_checksumFlag]: 1, [constants.ZSTD_c_contentSizeFlag]: 0 }
  const frame = zstdCompressSync(content, { params })
  frame[5] = Math.max(frame[5], 0x58)
  return frame
}

/** The header in a frame of its own, then a frame for every few lines. */
export function zstdFrames(text: string, linesPerFrame = 3): Buffer[] {
  const [header, ...lines] = text.split(/(?<=\n)/)
  const frames = [zstdFrame(header)]
  for (let at = 0; at < lines.length; at += linesPerFrame)
    frames.push(zstdFrame(lines.slice(at, at + linesPerFrame).join('')))
  return frames
}

/** A corrupt frame on which fzstd loops for ever: its Huffman weights are coded with states that consume no bits. */
export const ENDLESS_FRAME = Buffer.from('28b52ffd0458' + '550000' + '42800104f003ffff0100' + '00000000', 'hex')

export function zip(files: Record<string, string>, options?): Uint8Array {
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])), options)
}

/** A zip of one log, in which a field of the directory is changed. */
export function misstatedZip(text: string, field: 'checksum' | 'packedSize' | 'size', change): Buffer {
  const archive = Buffer.from(zip({ 'session.jsonl': text }))
  const at = archive.lastIndexOf('PK\x01\x02') + { checksum: 16, packedSize: 20, size: 24 }[field]
  archive.writeUInt32LE(change(archive.readUInt32LE(at)) >>> 0, at)
  return archive
}

export const blob = (...parts) => new Blob(parts.flat())
