import { fromByteLevel, fromByteTags, fromSentencePiece } from './pieces.ts'
import { isControl, isFragment } from './spelling.ts'

const MARKER = /[▁ĠĊ]/
/** Byte-level BPE's space and line feed. */
const STARTS_BYTE_LEVEL = /^[ĠĊ]/

/**
 * Works out how one endpoint spells its tokens. `▁`, `Ġ` and `Ã©` can all be real text, so the answer rests on how
 * the sampled tokens compare with their text, and failing that on the look of the alternatives.
 */
export class Dialect {
  /** The tokenizer's style of spelling, once a sampled token and its text have shown it. */
  #proved: 'plain' | 'sentencePiece' | 'byteLevel' | undefined
  #hasPlainAlternative = false
  #hasByteLevelAlternative = false

  noteSampled(spelling: string, text: string): void {
    if (this.#proved || !text || isFragment(spelling)) return
    if (spelling === text) this.#proved = MARKER.test(text) ? 'plain' : undefined
    else if (fromSentencePiece(spelling) === text) this.#proved = 'sentencePiece'
    else if (fromByteLevel(spelling) === text) this.#proved = 'byteLevel'
  }

  noteAlternative(spelling: string): void {
    this.#hasPlainAlternative ||= /[ \n]/.test(spelling)
    this.#hasByteLevelAlternative ||= STARTS_BYTE_LEVEL.test(spelling)
  }

  /** The text that a token stands for. A control token keeps its name, and a part of a character its escapes. */
  read(spelling: string): string {
    if (isControl(spelling)) return spelling
    const proved = this.#proved ?? (this.#hasPlainAlternative ? 'plain' : undefined)
    if (proved === 'plain') return fromByteTags(spelling)
    const isByteLevel = proved ? proved === 'byteLevel' : this.#hasByteLevelAlternative
    const decoded = isByteLevel || STARTS_BYTE_LEVEL.test(spelling) ? fromByteLevel(spelling) : spelling
    return decoded === spelling ? fromSentencePiece(spelling) : decoded
  }
}
