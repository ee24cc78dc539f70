import { head } from '../text.ts'
import type { ReportedToken } from '../tokens/reported.ts'

export interface Delta {
  text: string
  tokens: ReportedToken[]
}

/**
 * A reply may pass `max_tokens` by this much, since servers differ in counting an end-of-text token or a split
 * character.
 */
const SLACK_TOKENS = 16
const SLACK_SHARE = 0.1
/** The limit on characters for each allowed token. No real text averages more. */
const MAX_TOKEN_LENGTH = 128
/** A gateway may deal a token out letter by letter, so a shorter delta counts as part of one. */
const USUAL_TOKEN_BYTES = 4

/**
 * Cuts a reply off at about the `max_tokens` that was asked for, so that a server that ignores it cannot fill the
 * memory.
 */
export class Allowance {
  isExceeded = false
  readonly #maxTokens: number
  readonly #limit: number
  #reported = 0
  #deltas = 0
  /** Tokens as judged by the deltas alone, for text that comes without probabilities. */
  #estimated = 0
  #length = 0

  constructor(maxTokens: number) {
    this.#maxTokens = maxTokens
    this.#limit = Math.ceil(maxTokens * (1 + SLACK_SHARE)) + SLACK_TOKENS
  }

  /** Exactly as many tokens came as were asked for, so no more text can be missing. */
  get isUsedUp(): boolean {
    return (this.#reported || this.#deltas) === this.#maxTokens
  }

  /** Counts a delta, and returns as much of it as the allowance has room for. */
  admit({ text, tokens }: Delta): Delta {
    this.#estimated += Math.min(1, Buffer.byteLength(text) / USUAL_TOKEN_BYTES)
    const kept = this.#estimated > this.#limit ? [] : tokens.slice(0, this.#limit - this.#reported)
    const isPastLimit = this.#estimated > this.#limit || kept.length < tokens.length
    const spelled = isPastLimit ? kept.reduce((sum, { token }) => sum + token.length, 0) : Infinity
    const room = Math.min(spelled, this.#limit * MAX_TOKEN_LENGTH - this.#length)
    this.isExceeded = isPastLimit || text.length > room
    this.#reported += kept.length
    this.#deltas += Number(text !== '')
    this.#length += text.length
    return { text: text.length > room ? head(text, room) : text, tokens: kept }
  }
}
