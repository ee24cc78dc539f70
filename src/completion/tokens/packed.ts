import * as v from 'valibot'
import { MAX_CANDIDATES, type Ranking, UNKNOWN } from './surprisal.ts'

const Index = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

export const PackedTokens = v.object({
  format: v.literal(1),
  /** The index of the first token here. */
  from: Index,
  /** The offset at which `text` begins. */
  textFrom: Index,
  text: v.string(),
  /** Every distinct spelling, run together in order of first use. */
  spellings: v.string(),
  /**
   * Whole numbers. For each token: its distance from the one before (the first: from offset 0), its length doubled
   * plus 1 if it continues a character, the number of candidates and the sampled one's rank. Then for each candidate:
   * a new spelling's length doubled, or an earlier one's index doubled plus 1; and its surprisal less the one before.
   */
  numbers: v.string(),
})
export type PackedTokens = v.InferOutput<typeof PackedTokens>

/** One token with its candidates, on its way into or out of a table. */
export interface Row extends Ranking {
  start: number
  end: number
  continues: boolean
}

// A number is written low digit first, in characters that JSON needs no escape for. A digit from the upper half of the
// alphabet says that another follows.
const ALPHABET = "!#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~"
const BASE = ALPHABET.length / 2
const DIGITS = Int8Array.from({ length: 128 }, (_, code) => ALPHABET.indexOf(String.fromCharCode(code)))
const MAX_OFFSET = 2 ** 31

export const damaged = (reason: string): Error => new Error(`The stored token probabilities are damaged: ${reason}.`)

export function packRows(rows: Iterable<Row>): Pick<PackedTokens, 'spellings' | 'numbers'> {
  const known = new Map<string, number>()
  const codes: number[] = []
  function write(value: number): void {
    for (; value >= BASE; value = Math.floor(value / BASE)) codes.push(ALPHABET.charCodeAt(BASE + (value % BASE)))
    codes.push(ALPHABET.charCodeAt(value))
  }

  let offset = 0
  for (const { start, end, continues, candidates, sampled } of rows) {
    write(start - offset)
    write((end - start) * 2 + Number(continues))
    write(candidates.length)
    write(sampled)
    offset = end
    let previous = 0
    for (const { token, surprisal } of candidates) {
      const index = known.get(token)
      if (index === undefined) known.set(token, known.size)
      write(index === undefined ? token.length * 2 : index * 2 + 1)
      write(surprisal - previous)
      previous = surprisal
    }
  }
  return { spellings: [...known.keys()].join(''), numbers: new TextDecoder().decode(new Uint8Array(codes)) }
}

/** Throws on reaching anything that `packRows` cannot have written. */
export function* unpackRows({ spellings, numbers, textFrom, text }: PackedTokens): Generator<Row> {
  let at = 0
  function read(max: number): number {
    let value = 0
    for (let scale = 1; scale < MAX_OFFSET; scale *= BASE) {
      const digit = DIGITS[numbers.charCodeAt(at++)] ?? -1
      value += (digit % BASE) * scale
      if (digit < 0 || value > max) break
      if (digit < BASE) return value
    }
    throw damaged('a number is missing or out of range')
  }

  const known: string[] = []
  let spelled = 0
  function readSpelling(): string {
    const code = read(MAX_OFFSET)
    const isNew = code % 2 === 0
    if (isNew) known.push(spellings.slice(spelled, (spelled += code / 2)))
    const spelling = known[isNew ? known.length - 1 : (code - 1) / 2]
    if (spelling === undefined || spelled > spellings.length) throw damaged('a spelling is missing')
    return spelling
  }

  let end = 0
  while (at < numbers.length) {
    const start = end + read(textFrom + text.length - end)
    const extent = read(MAX_OFFSET)
    end = start + Math.floor(extent / 2)
    const count = read(MAX_CANDIDATES)
    const sampled = read(count - 1)
    const candidates: Row['candidates'] = []
    for (let surprisal = 0; candidates.length < count;) {
      const token = readSpelling()
      surprisal += read(UNKNOWN - surprisal)
      candidates.push({ token, surprisal })
    }
    yield { start, end, continues: extent % 2 === 1, candidates, sampled }
  }
}
