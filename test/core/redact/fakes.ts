// Every secret in the tests is made up, and assembled here so that no scanner takes a file for a leak.

const LOWER = 'abcdefghijklmnopqrstuvwxyz'
const DIGITS = '0123456789'
const ALPHANUMERIC = LOWER + LOWER.toUpperCase() + DIGITS
const WORDS = 'marmalade walrus tangerine dragonfly pumpkin lighthouse saxophone cinnamon albatross trombone'.split(' ')

/** FNV-1a. */
export function hashOf(text) {
  let hash = 0x811c9dc5
  for (const character of text) hash = Math.imul(hash ^ character.codePointAt(0), 0x01000193)
  return hash >>> 0
}

/** Makers of values, which give the same ones for the same seed. */
export function fakes(seed) {
  let state = hashOf(seed) || 1
  const below = (limit) => {
    state ^= state << 13
    state ^= state >>> 17
    state ^= state << 5
    return (state >>> 0) % limit
  }
  const from = (alphabet) => (length) => Array.from({ length }, () => alphabet[below(alphabet.length)]).join('')
  const word = () => WORDS[below(WORDS.length)]
  const capital = () => word().replace(/./, (letter) => letter.toUpperCase())
  const [mixed, hex, digits] = [from(ALPHANUMERIC), from(`${DIGITS}abcdef`), from(DIGITS)]
  return {
    below,
    mixed,
    hex,
    digits,
    word,
    capital,
    upper: from(`${LOWER.toUpperCase()}234567`),
    base64: from(`${ALPHANUMERIC}+/`),
    url: (length) => from(`${ALPHANUMERIC}_-`)(length - 1) + mixed(1),
    uuid: () => [8, 4, 4, 4, 12].map(hex).join('-'),
    /** What a person chooses. */
    chosen: () =>
      [word() + digits(2), `${capital()}${digits(4)}!`, `${capital()}@${digits(3)}`, `${word()}_${digits(4)}`][
        below(4)
      ],
    /** What a password manager chooses. */
    strong: () => mixed(2) + digits(1) + from(`${ALPHANUMERIC}!@#$%^&*()=+?~;,.<>[]{}|`)(12) + mixed(1),
    phrase: () => [word(), word(), word(), word()].join(' '),
  }
}

export const fence = (edge, kind) => `-----${edge} ${kind} KEY-----`
