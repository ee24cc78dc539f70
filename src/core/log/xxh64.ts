// XXH64 with seed 0, the checksum of a zstd frame. fzstd does not check it, and a flipped bit often decodes to
// other, valid text.

const PRIME_1 = 0x9e3779b185ebca87n
const PRIME_2 = 0xc2b2ae3d27d4eb4fn
const PRIME_3 = 0x165667b19e3779f9n
const PRIME_4 = 0x85ebca77c2b2ae63n
const PRIME_5 = 0x27d4eb2f165667c5n
const STRIPE = 32

const wrap = (value: bigint) => BigInt.asUintN(64, value)
const rotate = (value: bigint, bits: bigint) => wrap((wrap(value) << bits) | (wrap(value) >> (64n - bits)))

/** The shifts are constants here, and not a call of `rotate`, so that V8 keeps the hot loop in machine integers. */
function round(lane: bigint, input: bigint): bigint {
  const sum = BigInt.asUintN(64, lane + input * 0xc2b2ae3d27d4eb4fn)
  return BigInt.asUintN(64, ((sum << 31n) | (sum >> 33n)) * 0x9e3779b185ebca87n)
}

export class Xxh64 {
  readonly #lanes = BigUint64Array.of(PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1)
  #rest: Uint8Array = new Uint8Array(0)
  #length = 0

  add(piece: Uint8Array): void {
    this.#length += piece.length
    const bytes = new Uint8Array(this.#rest.length + piece.length)
    bytes.set(this.#rest)
    bytes.set(piece, this.#rest.length)
    const whole = bytes.length - (bytes.length % STRIPE)
    const words = new BigUint64Array(bytes.buffer, 0, whole / 8)
    const lanes = this.#lanes
    for (let at = 0; at < words.length; at++) lanes[at & 3] = round(lanes[at & 3], words[at])
    this.#rest = bytes.subarray(whole)
  }

  /** The low 32 bits, which is what a frame stores. */
  digest(): number {
    const [a, b, c, d] = this.#lanes
    let hash = PRIME_5
    if (this.#length >= STRIPE) {
      hash = rotate(a, 1n) + rotate(b, 7n) + rotate(c, 12n) + rotate(d, 18n)
      for (const lane of this.#lanes) hash = wrap((hash ^ round(0n, lane)) * PRIME_1 + PRIME_4)
    }
    hash += BigInt(this.#length)
    const rest = new DataView(this.#rest.buffer, this.#rest.byteOffset, this.#rest.length)
    let at = 0
    for (; at + 8 <= rest.byteLength; at += 8) {
      hash = rotate(hash ^ round(0n, rest.getBigUint64(at, true)), 27n) * PRIME_1 + PRIME_4
    }
    for (; at + 4 <= rest.byteLength; at += 4) {
      hash = rotate(hash ^ (BigInt(rest.getUint32(at, true)) * PRIME_1), 23n) * PRIME_2 + PRIME_3
    }
    for (; at < rest.byteLength; at++) hash = rotate(hash ^ (BigInt(rest.getUint8(at)) * PRIME_5), 11n) * PRIME_1
    hash = wrap(hash)
    hash = wrap((hash ^ (hash >> 33n)) * PRIME_2)
    hash = wrap((hash ^ (hash >> 29n)) * PRIME_3)
    return Number(BigInt.asUintN(32, hash ^ (hash >> 32n)))
  }
}
