import { codePointSign } from '../text.ts'

const SYMBOLS: Record<string, string> = { ' ': '␣', '\n': '↵', '\t': '⇥', '\x7f': '␡' }
const CONTROL_PICTURES = 0x2400

/** Characters that draw nothing or reorder their neighbours, except a joiner or variation selector inside an emoji. */
const INVISIBLE =
  /(?!(?<=\p{Extended_Pictographic}\ufe0f?)(?:\ufe0f|\u200d\p{Extended_Pictographic}))[\p{Z}\p{Cc}\p{Cs}\p{DI}]/gu

function symbolFor(character: string): string {
  const code = character.codePointAt(0)!
  if (character in SYMBOLS) return SYMBOLS[character]
  if (code < 0x20) return String.fromCharCode(CONTROL_PICTURES + code)
  return codePointSign(character)
}

/** A token as a label: never blank, on one line, with whitespace and control characters made visible. */
export function displayToken(token: string): string {
  return token.replace(INVISIBLE, symbolFor) || '∅'
}
