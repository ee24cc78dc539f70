// Some servers spell a token as its tokenizer's vocabulary does, and not as the text that it stands for.

/** Bytes that make no whole character become `\xNN`, the way DeepSeek spells them. */
export function spellBytes(bytes: readonly number[]): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(Uint8Array.from(bytes))
  } catch {
    return bytes.map((byte) => (byte < 0x80 ? String.fromCharCode(byte) : `\\x${byte.toString(16)}`)).join('')
  }
}

const isPrintable = (byte: number): boolean => (byte > 0x20 && byte < 0x7f) || (byte > 0xa0 && byte !== 0xad)
const BYTES = [...Array(256).keys()]

/** Byte-level BPE writes a printable byte as its Latin-1 letter, and the others, in order, as the letters from U+0100. */
const BYTE_OF_LETTER = new Map([
  ...BYTES.filter(isPrintable).map((byte) => [String.fromCharCode(byte), byte] as const),
  ...BYTES.filter((byte) => !isPrintable(byte)).map((byte, at) => [String.fromCharCode(0x100 + at), byte] as const),
])

/** Reads `Ġcat` as ` cat` and `Ã©` as `é`. What byte-level BPE cannot have written stays as it is. */
export function fromByteLevel(spelling: string): string {
  const bytes = Array.from(spelling, (letter) => BYTE_OF_LETTER.get(letter))
  return bytes.every((byte) => byte !== undefined) ? spellBytes(bytes) : spelling
}

/** Reads `<0x0A>` as a line feed. A byte from 0x80 on is part of a character, and keeps its tag. */
export const fromByteTags = (spelling: string): string =>
  spelling.replaceAll(/<0x([0-7][\da-f])>/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))

/** Reads `▁cat` as ` cat`. */
export const fromSentencePiece = (spelling: string): string => fromByteTags(spelling).replaceAll('▁', ' ')

/** What a spelling may stand for, itself first. */
export function readingsOf(spelling: string): string[] {
  if (!/[^ -~]|<0x/.test(spelling)) return [spelling]
  return [...new Set([spelling, fromSentencePiece(spelling), fromByteLevel(spelling)])]
}
