import type { ReportedToken } from './reported.ts'
import { isControl, isFragment, type Shape, shapeOfFragment } from './spelling.ts'

export interface Placed {
  token: ReportedToken
  start: number
  /** May lie past the text so far, while the rest of the token is held back or once a stop string has cut it. */
  end: number
  /** The token begins inside a character. */
  continues: boolean
}

/** Counted from the cursor. */
type Range = [from: number, to: number]

/** How far a token is looked for past text that came without one. Bounded, so that mismatches take linear time. */
const SEARCH = 256

const widthAt = (text: string, at: number): number => (text.codePointAt(at)! > 0xffff ? 2 : 1)

/**
 * Finds each reported token's place in the text, which is the truth where the two differ.
 *
 * A token owns the characters whose first byte it holds, so ranges never overlap or split a character. It waits until
 * its text begins to arrive, and once placed it never moves.
 */
export class Aligner {
  #waiting: ReportedToken[] = []
  #received = 0
  /** Where the next token is expected. */
  #cursor = 0
  /** The text from the cursor on. */
  #rest = ''
  /** The last token placed may have left a character unfinished. */
  #isOpen = false

  /** Takes one chunk and returns the tokens that can now be placed. */
  feed(text: string, tokens: readonly ReportedToken[]): Placed[] {
    // Tokens never come later than their text, so what no token has claimed by now has none.
    if (this.#waiting.length === 0) this.#advance(this.#rest.length)
    this.#rest += text.slice(this.#cursor + this.#rest.length - this.#received)
    this.#received += text.length
    for (const token of tokens) this.#waiting.push(token)

    const placed: Placed[] = []
    while (placed.length < this.#waiting.length && this.#cursor <= this.#received) {
      const next = this.#place(this.#waiting[placed.length], this.#waiting[placed.length + 1])
      if (!next) break
      placed.push(next)
    }
    this.#waiting.splice(0, placed.length)
    // U+FFFD does not say whether it finishes its character, but a chunk's text always ends on a whole one.
    if (this.#waiting.length === 0 && placed.at(-1)?.token.token.includes('\ufffd')) this.#isOpen = false
    return placed
  }

  #place(token: ReportedToken, following: ReportedToken | undefined): Placed | undefined {
    const shape = this.#shapeOf(token.token)
    if (shape.continues && !this.#isOpen) return this.#placeOrphan(following)
    const range = this.#rangeOf(shape, following)
    if (!range) return undefined
    this.#isOpen = shape.opens || (shape.continues && !shape.whole)
    return this.#claim(token, range, shape.continues)
  }

  /**
   * llama.cpp reports only the last fragment of a character. Given the earlier bytes that one is all but certain, which
   * says nothing about the character, so the text gets a token with no probability.
   */
  #placeOrphan(following: ReportedToken | undefined): Placed | undefined {
    if (!this.#rest) return undefined
    const length = this.#distanceTo(following)
    return this.#claim({ token: this.#rest.slice(0, length), logprob: NaN, top: [] }, [0, length], false)
  }

  #shapeOf(spelling: string): Shape {
    const isLiteral = this.#rest.startsWith(spelling)
    if (!isLiteral && isFragment(spelling)) return shapeOfFragment(spelling, this.#isOpen)
    return { continues: false, whole: !isLiteral && isControl(spelling) ? '' : spelling, opens: false }
  }

  /** Undefined while the token's text has yet to come. */
  #rangeOf({ whole, opens }: Shape, following: ReportedToken | undefined): Range | undefined {
    const rest = this.#rest
    if (!whole && !opens) return [0, 0]
    if (whole.startsWith(rest)) return rest && !opens ? [0, whole.length] : undefined

    const from = rest.startsWith(whole) ? 0 : rest.slice(0, SEARCH).indexOf(whole)
    if (from < 0) return [0, this.#distanceTo(following)]
    const to = from + whole.length
    return [from, opens && to < rest.length ? to + widthAt(rest, to) : to]
  }

  /** Where its spelling is no guide, a token owns whatever comes before the next one. */
  #distanceTo(following: ReportedToken | undefined): number {
    if (!following) return this.#rest.length
    return Math.max(0, this.#rest.slice(0, SEARCH).indexOf(following.token, widthAt(this.#rest, 0)))
  }

  #claim(token: ReportedToken, [from, to]: Range, continues: boolean): Placed {
    const placed = { token, start: this.#cursor + from, end: this.#cursor + to, continues }
    this.#advance(to)
    return placed
  }

  #advance(length: number): void {
    this.#cursor += length
    this.#rest = this.#rest.slice(length)
  }
}
