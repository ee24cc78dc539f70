// A compact JSON form of a text's token probabilities, in which they are stored in the log and sent to the page.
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
  /** The distinct spellings that `text` does not supply, run together in order of first use. */
  spellings: v.string(),
  /**
   * Whole numbers. For each token: its distance from the one before (the first: from offset 0), its length doubled
   * plus 1 if it continues a character, the number of candidates and the sampled one's rank. Then for each candidate:
   * its spelling, and its surprisal less the one before. An odd number n is the (n - 1) / 2th distinct spelling; an
   * even one brings in a new spelling, which is the token's own text for 0, else the next n / 2 - 1 of `spellings`.
   */
  numbers: v.string(),
})
export type PackedTokens = v.InferOutput<typeof PackedTokens>

/** One token with its candidates, on its way into or out of a table. */
export interface TokenRow extends Ranking {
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

type Passage = Pick<PackedTokens, 'text' | 'textFrom'>

const textIn = ({ text, textFrom }: Passage, start: number, end: number): string =>
  start < textFrom ? '' : text.slice(start - textFrom, end - textFrom)

export function packRows(rows: Iterable<TokenRow>, passage: Passage): Pick<PackedTokens, 'spellings' | 'numbers'> {
  const codes: number[] = []
  function write(value: number): void {
    for (; value >= BASE; value = Math.floor(value / BASE)) codes.push(ALPHABET.charCodeAt(BASE + (value % BASE)))
    codes.push(ALPHABET.charCodeAt(value))
  }

  const known = new Map<string, number>()
  let spellings = ''
  function writeSpelling(spelling: string, ownText: string): void {
    const index = known.get(spelling)
    if (index !== undefined) return write(index * 2 + 1)
    known.set(spelling, known.size)
    if (spelling === ownText) return write(0)
    spellings += spelling
    write(spelling.length * 2 + 2)
  }

  let offset = 0
  for (const { start, end, continues, candidates, sampled } of rows) {
    write(start - offset)
    write((end - start) * 2 + Number(continues))
    write(candidates.length)
    write(sampled)
    offset = end
    const ownText = textIn(passage, start, end)
    let previous = 0
    for (const { token, surprisal } of candidates) {
      writeSpelling(token, ownText)
      write(surprisal - previous)
      previous = surprisal
    }
  }
  return { spellings, numbers: new TextDecoder().decode(new Uint8Array(codes)) }
}

/** Throws on reaching anything that `packRows` cannot have written. */
export function* unpackRows(packed: PackedTokens): Generator<TokenRow> {
  const { spellings, numbers, textFrom, text } = packed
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
  function readSpelling(ownText: string): string {
    const code = read(MAX_OFFSET)
    const isNew = code % 2 === 0
    if (isNew) known.push(code === 0 ? ownText : spellings.slice(spelled, (spelled += code / 2 - 1)))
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
    const ownText = textIn(packed, start, end)
    const candidates: TokenRow['candidates'] = []
    for (let surprisal = 0; candidates.length < count;) {
      const token = readSpelling(ownText)
      surprisal += read(UNKNOWN - surprisal)
      candidates.push({ token, surprisal })
    }
    yield { start, end, continues: extent % 2 === 1, candidates, sampled }
  }
}
