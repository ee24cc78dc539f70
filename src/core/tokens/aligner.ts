import { readingsOf } from './pieces.ts'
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

/** A stretch of text, in offsets from the aligner's cursor. */
type Range = [from: number, to: number]

/** How far a token is looked for past text that came without one. Bounded, so that mismatches take linear time. */
const SEARCH = 256

const widthAt = (text: string, at: number): number => (text.codePointAt(at)! > 0xffff ? 2 : 1)

/** How much of the start of `text` the tokens spell, each by any of its readings. */
function spelledLength(tokens: string[][], text: string): number {
  let length = 0
  for (const readings of tokens) {
    const reading = readings.find((candidate) => text.startsWith(candidate, length))
    if (reading === undefined) break
    length += reading.length
  }
  return length
}

/**
 * Finds where each reported token stands in the streamed text. Servers do not always spell a token as it appears there,
 * and then the text wins.
 *
 * A token owns the characters whose first byte it holds, so ranges never overlap or split a character. A token may be
 * reported before or after its text. It is placed once that text begins to arrive, and never moves.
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
  /** The unfinished character, if the token that began it was spelled U+FFFD. */
  #openCharacter = ''

  /** Takes one chunk and returns the tokens that can now be placed. */
  feed(text: string, tokens: readonly ReportedToken[]): Placed[] {
    if (this.#waiting.length === 0 && tokens.length > 0 && !this.#areLate(tokens, text))
      this.#advance(this.#rest.length)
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
    // A token spelled U+FFFD may or may not finish its character. At the end of a chunk it does, as chunks hold whole
    // ones.
    if (this.#waiting.length === 0 && placed.at(-1)?.token.token.includes('\ufffd')) this.#isOpen = false
    return placed
  }

  /**
   * Whether a chunk's tokens belong to earlier text that came without any. If they do not, that text stays without
   * tokens.
   */
  #areLate(tokens: readonly ReportedToken[], text: string): boolean {
    if (!this.#rest) return false
    const readings = tokens.slice(0, SEARCH).map(({ token }) => readingsOf(token))
    const late = this.#rest + text
    const [lateLength, ownLength] = [late, text].map((candidate) => spelledLength(readings, candidate))
    if (lateLength > 0 || ownLength > 0) return lateLength > ownLength
    // The first token matches neither text. The tokens are still late if they outnumber this chunk's characters, and
    // one of them stands in the earlier text.
    const earlier = this.#rest.slice(0, SEARCH)
    return tokens.length > text.length && readings.flat().some((reading) => reading.trim() && earlier.includes(reading))
  }

  #place(token: ReportedToken, following: ReportedToken | undefined): Placed | undefined {
    const shape = this.#shapeOf(token.token)
    if (shape.continues && !this.#isOpen) return this.#placeOrphan(following)
    const range = this.#rangeOf(shape, following)
    if (!range) return undefined
    this.#isOpen = shape.opens || (shape.continues && !shape.whole)
    if (!shape.continues) this.#openCharacter = token.token === '\ufffd' ? this.#rest.slice(...range) : ''
    return this.#claim(token, range, shape.continues)
  }

  /**
   * Places a token that ends a character whose earlier tokens were never reported, as happens with llama.cpp. Its
   * probability is near 1 and says nothing about the character, so the text gets a token with no probability.
   */
  #placeOrphan(following: ReportedToken | undefined): Placed | undefined {
    if (!this.#rest) return undefined
    const length = this.#distanceTo(following)
    return this.#claim({ token: this.#rest.slice(0, length), logprob: NaN, top: [] }, [0, length], false)
  }

  /**
   * The shape of the spelling's first reading that fits the text. If none fits, that of the spelling taken literally.
   */
  #shapeOf(spelling: string): Shape {
    const rest = this.#rest
    if (spelling && this.#isOpen && spelling === this.#openCharacter && !rest.startsWith(spelling)) {
      // vLLM spells the last fragment of a character as the whole of it.
      this.#openCharacter = ''
      return { continues: true, whole: '', opens: false }
    }
    if (isControl(spelling) && !rest.startsWith(spelling)) return { continues: false, whole: '', opens: false }
    const shapes = readingsOf(spelling).map((reading) =>
      isFragment(reading) && !rest.startsWith(reading)
        ? shapeOfFragment(reading, this.#isOpen)
        : { continues: false, whole: reading, opens: false },
    )
    return shapes.length === 1 ? shapes[0] : (shapes.find((shape) => this.#fits(shape)) ?? shapes[0])
  }

  #fits({ continues, whole, opens }: Shape): boolean {
    const rest = this.#rest
    if (continues && !this.#isOpen) return false
    if (rest.startsWith(whole)) return !opens || !(rest.charCodeAt(whole.length) < 0x80)
    return rest !== '' && whole.startsWith(rest)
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

  /**
   * How far off the `following` token's text is. A token whose spelling is not in the text owns everything up to there.
   */
  #distanceTo(following: ReportedToken | undefined): number {
    if (!following) return this.#rest.length
    const ahead = this.#rest.slice(0, SEARCH)
    const distances = readingsOf(following.token).map((reading) => ahead.indexOf(reading, widthAt(ahead, 0)))
    return distances.find((distance) => distance >= 0) ?? 0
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
