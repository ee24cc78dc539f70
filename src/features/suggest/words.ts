let segmenter: Intl.Segmenter | undefined

/** The segmenter is made on first use, so that a page load does not pay for it. */
function segmentsOf(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter(undefined, { granularity: 'word' })
  return segmenter.segment(text)
}

/** The start of `text` up to its second word: any leading space, one word, and the punctuation that clings to it. */
export function firstWord(text: string): string {
  let hasWord = false
  for (const { segment, index, isWordLike } of segmentsOf(text)) {
    if (hasWord && (isWordLike || segment.trim() === '')) return text.slice(0, index)
    hasWord ||= isWordLike === true
  }
  return text
}

const COMPARED_LENGTH = 4096

function wordsOf(text: string): Set<string> {
  const segments = [...segmentsOf(text.slice(0, COMPARED_LENGTH).toLowerCase())]
  return new Set(segments.filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment))
}

/** Whether `text` keeps enough of `original` to be an edit of it, and not something typed over it. */
export function isEditOf(original: string, text: string): boolean {
  const [before, after] = [wordsOf(original), wordsOf(text)]
  const shared = before.intersection(after).size
  return shared > 0 && 3 * shared >= Math.min(before.size, after.size)
}
