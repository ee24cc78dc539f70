const SIGNS: Record<string, string> = { '\n': '↵\n', '\r': '␍', '\t': '⇥', ' ': '·' }

/** White space but for a lone space, and characters with no shape that are not part of an emoji. */
const UNSEEN = /[^\S ]| (?= )|(?<= ) |(?<!\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\p{DI}/gu
const SHAPELESS = /[\s\p{DI}]/gu
const SHAPELESS_OR_ACCENT = /[\s\p{DI}\p{Mark}]/gu

const shapeOf = (text: string) => text.replace(SHAPELESS, '').normalize()

function signOf(character: string): string {
  return SIGNS[character] ?? `⟨U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}⟩`
}

/** `text`, which a diff shows in place of `other`, with a sign for each character that a reader would not see. */
export function markUnseen(text: string, other: string): string {
  return text.replace(shapeOf(text) === shapeOf(other) ? SHAPELESS_OR_ACCENT : UNSEEN, signOf)
}
