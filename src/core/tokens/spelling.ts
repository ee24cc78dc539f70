/** What a token's spelling says about the text that it stands for. */
export interface Shape {
  /** It begins with the later bytes of a character that an earlier token began. */
  continues: boolean
  /** The characters that it holds whole. */
  whole: string
  /** It ends with the first bytes of one more character. */
  opens: boolean
}

const BYTE = /\\x([89a-f][\da-f])|<0x([89a-f][\da-f])>/i
const EVERY_BYTE = new RegExp(BYTE, 'gi')
const CONTROL = /^(?:<[|｜].+[|｜]>|<\/?s>|<(?:unk|pad|bos|eos|(?:start|end)_of_turn)>)?$/

/** A marker such as `<|endoftext|>`, which a model writes in place of text. llama.cpp spells them all as nothing. */
export const isControl = (token: string): boolean => CONTROL.test(token)

/** vLLM can be set to give a token's number in place of its spelling. */
export const isNumbered = (token: string): boolean => /^token_id:\d+$/.test(token)

/** A token that holds part of a UTF-8 character. */
export const isFragment = (token: string): boolean => token.includes('\ufffd') || BYTE.test(token)

function bytesOf(token: string): Uint8Array {
  const encoded = new TextEncoder().encode(token.replace(/^bytes:/, ''))
  const latin1 = Array.from(encoded, (byte) => String.fromCharCode(byte)).join('')
  const unescaped = latin1.replace(EVERY_BYTE, (_, escaped?: string, tagged?: string) =>
    String.fromCharCode(parseInt((escaped ?? tagged)!, 16)),
  )
  return Uint8Array.from(unescaped, (character) => character.charCodeAt(0))
}

/** A lone U+FFFD does not say which part of a character it is: it continues one if `isOpen`, else it begins one. */
export function shapeOfFragment(token: string, isOpen: boolean): Shape {
  const bytes = bytesOf(token)
  const decoded = new TextDecoder().decode(bytes)
  const whole = decoded.replaceAll('\ufffd', '')
  if (whole) return { continues: decoded.startsWith('\ufffd'), whole, opens: decoded.endsWith('\ufffd') }
  if (token.includes('\ufffd')) return { continues: isOpen, whole, opens: !isOpen }
  return { continues: bytes[0] < 0xc0, whole, opens: bytes.some((byte) => byte >= 0xc0) }
}
