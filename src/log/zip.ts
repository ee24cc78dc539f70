// fflate unzips either all at once, which freezes a page, or by local headers, where dsh leaves the sizes at zero.
// So entries are found through the central directory here, and inflated piece by piece.
import { Inflate } from 'fflate'

const DIRECTORY_END = 0x06054b50
const DIRECTORY_ENTRY = 0x02014b50
const STORED = 0
const DEFLATED = 8
/** Deflate expands a thousandfold at most, so this bounds a piece to 16 MiB. */
const PACKED_SLICE_BYTES = 2 ** 14

export interface ZipEntry {
  name: string
  size: number
  method: number
  checksum: number
  packed: Uint8Array
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1
  return value
})

function crc32(bytes: Uint8Array, previous: number): number {
  let crc = ~previous
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8)
  return ~crc >>> 0
}

export function isZip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x50 && bytes[1] === 0x4b && bytes[2] < 8
}

/** Throws if the directory is missing or points outside the file. */
export function listZip(bytes: Uint8Array): ZipEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
  const short = (at: number) => view.getUint16(at, true)
  const long = (at: number) => view.getUint32(at, true)
  const earliestEnd = Math.max(0, bytes.length - 22 - 0xffff)
  let end = bytes.length - 22
  while (end >= earliestEnd && long(end) !== DIRECTORY_END) end--
  if (end < earliestEnd) throw new Error('it has no directory')

  const entries: ZipEntry[] = []
  for (let at = long(end + 16); entries.length < short(end + 10);) {
    if (long(at) !== DIRECTORY_ENTRY) throw new Error('its directory is broken')
    const header = long(at + 42)
    const start = header + 30 + short(header + 26) + short(header + 28)
    entries.push({
      name: new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + short(at + 28))),
      size: long(at + 24),
      method: short(at + 10),
      checksum: long(at + 16),
      packed: bytes.subarray(start, start + long(at + 20)),
    })
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32)
  }
  return entries
}

/** Yields unpacked bytes, each with the share of the entry that is done. Throws if the entry is damaged. */
export function* unpackEntry({ packed, method, size, checksum }: ZipEntry): Generator<[Uint8Array, number]> {
  if (method !== STORED && method !== DEFLATED) throw new Error(`compression method ${method} is not deflate`)
  const pieces: Uint8Array[] = []
  const inflater = new Inflate((piece) => pieces.push(piece))
  let [crc, length] = [0, 0]
  for (let at = 0; at < packed.length; at += PACKED_SLICE_BYTES) {
    const slice = packed.subarray(at, at + PACKED_SLICE_BYTES)
    if (method === STORED) pieces.push(slice)
    else inflater.push(slice, at + slice.length === packed.length)
    for (const piece of pieces.splice(0)) {
      if ((length += piece.length) > size) throw new Error('more content than it declares')
      crc = crc32(piece, crc)
      yield [piece, length / size]
    }
  }
  if (crc !== checksum) throw new Error('wrong checksum')
}
