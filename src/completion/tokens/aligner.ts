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
    // Text arrives in whole characters, with or after the token that finishes the last of them.
    if (this.#waiting.length === 0) this.#isOpen = false
    return placed
  }

  #place(token: ReportedToken, following: ReportedToken | undefined): Placed | undefined {
    const shape = this.#shapeOf(token.token)
    const range = this.#rangeOf(shape, following)
    if (!range) return undefined
    const [from, to] = range
    const placed = { token, start: this.#cursor + from, end: this.#cursor + to, continues: shape.continues }
    this.#isOpen = shape.opens || (shape.continues && !shape.whole)
    this.#advance(to)
    return placed
  }

  #shapeOf(spelling: string): Shape {
    const isLiteral = this.#rest.startsWith(spelling)
    if (!isLiteral && isFragment(spelling)) return shapeOfFragment(spelling, this.#isOpen)
    return { continues: false, whole: !isLiteral && isControl(spelling) ? '' : spelling, opens: false }
  }

  /** The token's range, counted from the cursor. Undefined while its text has yet to come. */
  #rangeOf({ continues, whole, opens }: Shape, following: ReportedToken | undefined): [number, number] | undefined {
    const rest = this.#rest
    // llama.cpp reports only the last fragment of a character, which then has to stand for all of it.
    const isOrphan = continues && !this.#isOpen
    if (!isOrphan && !whole && !opens) return [0, 0]
    if (!rest) return undefined

    if (!isOrphan) {
      if (whole.startsWith(rest)) return opens ? undefined : [0, whole.length]
      const from = rest.startsWith(whole) ? 0 : rest.slice(0, SEARCH).indexOf(whole)
      const to = from + whole.length
      if (from >= 0) return [from, opens && to < rest.length ? to + widthAt(rest, to) : to]
    }

    // The spelling is no guide, so the token owns whatever comes before the next one.
    if (!following) return [0, rest.length]
    return [0, Math.max(0, rest.slice(0, SEARCH).indexOf(following.token, widthAt(rest, 0)))]
  }

  #advance(length: number): void {
    this.#cursor += length
    this.#rest = this.#rest.slice(length)
  }
}
