import * as v from 'valibot'
import { Aligner } from './aligner.ts'
import { Dialect } from './dialect.ts'
import { damaged, PackedTokens, packRows, unpackRows } from './packed.ts'
import { coauthorsOf, isPart } from './parts.ts'
import type { ReportedToken } from './reported.ts'
import { TokenRows } from './rows.ts'
import { isControl, isFragment, isNumbered } from './spelling.ts'
import { logprobOf, rank, UNKNOWN } from './surprisal.ts'

export interface Candidate {
  /** The text that it stands for, or else the endpoint's spelling. Show it through `displayToken`. */
  token: string
  /** NaN when unknown. */
  logprob: number
  sampled: boolean
  /** Whether `text.slice(0, start(i)) + token` is a branch that the model could have written. */
  insertable: boolean
}

/**
 * One sample's text, with the probabilities of its tokens.
 *
 * Offsets are UTF-16. Token ranges are in order, and never overlap or split a character. A range is empty for a control
 * token and for the later fragments of a character; text that came without probabilities belongs to no token.
 * Where several tokens make one character, the one that owns it has their joint probability, and the others have none.
 * Fill a table with either `append` or `appendPacked`, not both.
 */
export class TokenTable {
  #text = ''
  readonly #rows = new TokenRows()
  readonly #aligner = new Aligner()
  /** The endpoint has reported a real probability, so a logprob of 0 from it means certainty. See `rank`. */
  #trustsZero = false
  readonly #dialect = new Dialect()
  /** How many rows `#dialect` has learned from. */
  #studied = 0

  get text(): string {
    return this.#text
  }

  get count(): number {
    return this.#rows.count
  }

  /** Adds one chunk of a stream. A token whose text never comes, because a stop string cut it, is left out. */
  append(text: string, tokens: readonly ReportedToken[]): void {
    this.#text += text
    for (const { token, start, end, continues } of this.#aligner.feed(text, tokens)) {
      const { candidates, sampled } = rank(token, this.#trustsZero)
      this.#trustsZero ||= candidates[sampled].surprisal !== UNKNOWN
      this.#rows.push({ start, end, continues, candidates, sampled })
    }
  }

  start(index: number): number {
    return this.#rows.starts.at(index)
  }

  end(index: number): number {
    return Math.min(this.#rows.ends.at(index), this.#text.length)
  }

  /** The first token that ends after `offset`, or `count`: where a walk over a range of the text begins. */
  indexFrom(offset: number): number {
    let low = 0
    let high = this.count
    while (low < high) {
      const middle = (low + high) >>> 1
      if (this.end(middle) > offset) high = middle
      else low = middle + 1
    }
    return low
  }

  /** The token that holds the character at `offset`, or -1. */
  indexAt(offset: number): number {
    const index = this.indexFrom(offset)
    return index < this.count && this.start(index) <= offset ? index : -1
  }

  /** The logprob of the text that the token owns, exact to 0.001 and no lower than -65. NaN when unknown. */
  logprob(index: number): number {
    if (isPart(this.#rows, index)) return NaN
    const [first, last] = coauthorsOf(this.#rows, index)
    let sum = 0
    for (let part = first; part <= last; part++) sum += this.#ownLogprob(part)
    return first === last ? sum : Math.round(sum * 1000) / 1000
  }

  /** Likeliest first, and always with the sampled token among them. */
  candidates(index: number): Candidate[] {
    if (isPart(this.#rows, index)) return this.#listed(index).map((listed) => ({ ...listed, insertable: false }))
    const [first, last] = coauthorsOf(this.#rows, index)
    const listed = this.#listed(first)
    if (first === last) return listed
    const token = this.#text.slice(this.start(index), this.end(index))
    const whole = { token, logprob: this.logprob(index), sampled: true, insertable: last === index }
    const others = listed.filter(({ sampled }) => !sampled)
    const place =
      others.findLastIndex(({ logprob }) => logprob > (Number.isNaN(whole.logprob) ? -Infinity : whole.logprob)) + 1
    return others.toSpliced(place, 0, whole)
  }

  /**
   * The entropy at a token, in nats. It is a lower bound, since all unlisted tokens count as one outcome. NaN when no
   * probability is known.
   */
  entropy(index: number): number {
    if (isPart(this.#rows, index)) return NaN
    const known = this.#rows
      .at(coauthorsOf(this.#rows, index)[0])
      .candidates.filter(({ surprisal }) => surprisal !== UNKNOWN)
    if (known.length === 0) return NaN
    const listed = known.map(({ surprisal }) => Math.exp(logprobOf(surprisal)))
    const leftover = listed.reduce((rest, probability) => rest - probability, 1)
    return [...listed, leftover].reduce((sum, share) => (share > 0 ? sum - share * Math.log(share) : sum), 0)
  }

  /** The mean over tokens `from` up to `to`, unknown ones left out. NaN when none is known. */
  meanLogprob(from = 0, to = this.count): number {
    let sum = 0
    let known = 0
    for (let index = from; index < Math.min(to, this.count); index++) {
      const logprob = this.#ownLogprob(index)
      if (Number.isNaN(logprob)) continue
      sum += logprob
      known++
    }
    return sum / known
  }

  /**
   * The tokens from `from` on and their text, as lossless JSON, for a reader that has the earlier ones. If the length
   * of the reader's text is known, pass it as `textFrom`. Otherwise text that has no tokens is sent again each time.
   */
  pack(from = 0, textFrom = from === 0 ? 0 : this.start(from - 1)): PackedTokens {
    const passage = { textFrom, text: this.#text.slice(textFrom) }
    return { format: 1, from, ...passage, ...packRows(this.#rows.from(from), passage) }
  }

  /** Adds what `pack` gave, skipping what is here already. Throws on a damaged value or a gap, and changes nothing. */
  appendPacked(value: unknown): void {
    const parsed = v.safeParse(PackedTokens, value)
    if (!parsed.success) throw damaged(`${v.getDotPath(parsed.issues[0]) ?? 'the value'} is not as expected`)
    const packed = parsed.output
    const { count } = this
    if (packed.from > count || packed.textFrom > this.#text.length) throw damaged('an earlier part is missing')

    try {
      let index = packed.from
      for (const row of unpackRows(packed)) {
        if (index++ < count) continue
        if (this.count > 0 && row.start < this.#rows.ends.at(this.count - 1)) throw damaged('two tokens overlap')
        this.#rows.push(row)
      }
    } catch (error) {
      this.#rows.truncate(count)
      throw error
    }
    this.#text += packed.text.slice(this.#text.length - packed.textFrom)
  }

  #ownLogprob(index: number): number {
    return logprobOf(this.#rows.sampledSurprisal(index))
  }

  /** The candidates as the endpoint listed them at one row. */
  #listed(index: number): Candidate[] {
    this.#study()
    const { candidates, sampled, continues } = this.#rows.at(index)
    return candidates.map(({ token: spelling, surprisal }, at) => {
      const isOwnText = at === sampled && this.#text.startsWith(spelling, this.start(index))
      const token = isOwnText ? spelling : this.#dialect.read(spelling)
      const isText = !isControl(token) && !isFragment(token) && !isNumbered(token)
      return { token, logprob: logprobOf(surprisal), sampled: at === sampled, insertable: isText && !continues }
    })
  }

  #study(): void {
    for (; this.#studied < this.count; this.#studied++) {
      const { start, end, candidates, sampled } = this.#rows.at(this.#studied)
      for (const [at, { token }] of candidates.entries()) {
        if (at === sampled) this.#dialect.noteSampled(token, this.#text.slice(start, end))
        else this.#dialect.noteAlternative(token)
      }
    }
  }
}
