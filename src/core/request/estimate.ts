/** dsh's own estimate is four characters to a token. For a Chinese character, DeepSeek's figure is 0.6 tokens. */
const TOKENS_PER_NARROW = 0.25
const TOKENS_PER_WIDE = 0.6
const FIRST_WIDE = 0x2e80
const WIDE = /[\u2e80-\uffff]/

/** A guess from the characters alone, as no tokeniser ships with dsh. */
export function estimateTokens(text: string): number {
  let wide = 0
  for (let at = text.search(WIDE); at >= 0 && at < text.length; at++) {
    if (text.charCodeAt(at) >= FIRST_WIDE) wide++
  }
  return Math.ceil((text.length - wide) * TOKENS_PER_NARROW + wide * TOKENS_PER_WIDE)
}
