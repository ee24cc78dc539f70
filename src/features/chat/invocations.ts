/**
 * Writing systems that put no space between words. One of their letters next to `/name` does not make it part of a
 * path.
 */
const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}\p{scx=Myanmar}`
/** What ends a path or a URL. */
const BREAK = String.raw`\s,;，。；：！？、（）【】「」『』《》“”…—،`
const BEFORE = String.raw`(?<=(?:^|[${BREAK}${UNSPACED}!?\p{Extended_Pictographic}\ufe0f\p{Bidi_Control}])[(\["'\x60‘«]{0,3})`
const NAME = '[a-z0-9]+(?:-[a-z0-9]+)*'
/** What follows `/name` if it is only the start of a longer word, a path or a file name. */
const GOES_ON = String.raw`(?![${UNSPACED}])[\p{L}\p{N}_/\\=]|[.-][a-zA-Z0-9]`

/**
 * Matches `/name`, with the name as its group. Any other slash is matched with the rest of its path, so that no later
 * part of the path is mistaken for a name.
 */
const SLASH = new RegExp(`${BEFORE}[/／](${NAME})(?!${GOES_ON})|/[^${BREAK}]*`, 'gu')

/** The name in each `/name` of `text` that stands as a word, and not in a path, a URL, a tag or a fraction. */
export const namesInvokedIn = (text: string): string[] => [...text.matchAll(SLASH)].flatMap(([, name]) => name ?? [])
