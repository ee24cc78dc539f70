// A streaming zip reader. Libraries unpack either all at once, which freezes a page, or by the local headers, in which
// dsh leaves the sizes at zero. This finds entries through the central directory, and lets the platform inflate them
// piece by piece.

const DIRECTORY_END = 0x06054b50
const DIRECTORY_ENTRY = 0x02014b50
const STORED = 0
const DEFLATED = 8
/** Deflate expands a thousandfold at most, so this bounds a piece to 16 MiB. */
const PACKED_SLICE_BYTES = 2 ** 14
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, DEFLATED, 0, 0, 0, 0, 0, 0, 0)

export interface ZipEntry {
  name: string
  size: number
  method: number
  checksum: number
  packed: Uint8Array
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
      // Windows PowerShell 5 writes its own separator into the names.
      name: new TextDecoder().decode(bytes.subarray(at + 46, at + 46 + short(at + 28))).replaceAll('\\', '/'),
      size: long(at + 24),
      method: short(at + 10),
      checksum: long(at + 16),
      packed: bytes.subarray(start, start + long(at + 20)),
    })
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32)
  }
  return entries
}

/**
 * The entry as a gzip file. Gzip has the same compression and checksum as zip, so `DecompressionStream` also verifies
 * it.
 */
function* asGzip({ packed, method, size, checksum }: ZipEntry): Generator<Uint8Array> {
  yield GZIP_HEADER
  for (let at = 0; at < packed.length; at += PACKED_SLICE_BYTES) {
    const slice = packed.subarray(at, at + PACKED_SLICE_BYTES)
    if (method === STORED) yield storedBlockHeader(slice.length)
    yield slice
  }
  if (method === STORED) yield storedBlockHeader(0)
  yield new Uint8Array(Uint32Array.of(checksum, size).buffer)
}

/** The header of an uncompressed deflate block. A length of 0 marks the block as the last. */
function storedBlockHeader(length: number): Uint8Array {
  return Uint8Array.of(Number(length === 0), length, length >> 8, ~length, ~length >> 8)
}

/** Yields unpacked bytes, each with the share of the entry that is done. Throws if the entry is damaged. */
export async function* unpackEntry(entry: ZipEntry): AsyncGenerator<[Uint8Array, number]> {
  const { method, size } = entry
  if (method !== STORED && method !== DEFLATED) throw new Error(`compression method ${method} is not deflate`)
  const slices = asGzip(entry)
  const gzip = new ReadableStream({
    pull(controller) {
      const { done, value } = slices.next()
      if (done) controller.close()
      else controller.enqueue(value)
    },
  })
  const reader = gzip.pipeThrough(new DecompressionStream('gzip')).getReader()
  // The platform's own error may have no message.
  const read = () =>
    reader.read().catch(() => Promise.reject(new Error('its packed data is broken or fails its checksum')))
  try {
    for (let length = 0, piece; (piece = (await read()).value);) {
      if ((length += piece.length) > size) throw new Error('it holds more than its stated size')
      yield [piece, length / size]
    }
  } finally {
    reader.cancel().catch(() => {})
  }
}
