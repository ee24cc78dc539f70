const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })

/** The start of `text` up to its second word: any leading space, one word, and the punctuation that clings to it. */
export function firstWord(text: string): string {
  let hasWord = false
  for (const { segment, index, isWordLike } of segmenter.segment(text)) {
    if (hasWord && (isWordLike || segment.trim() === '')) return text.slice(0, index)
    hasWord ||= isWordLike === true
  }
  return text
}

const COMPARED_LENGTH = 4096

function wordsOf(text: string): Set<string> {
  const segments = [...segmenter.segment(text.slice(0, COMPARED_LENGTH).toLowerCase())]
  return new Set(segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment))
}

/** Whether `text` keeps enough of `original` to be an edit of it, and not something typed over it. */
export function isEditOf(original: string, text: string): boolean {
  const [before, after] = [wordsOf(original), wordsOf(text)]
  const shared = [...before].filter((word) => after.has(word))
  return shared.length > 0 && 3 * shared.length >= Math.min(before.size, after.size)
}
