// Cuts a text into the smallest units that a search can name: a sentence, or a line where there are no sentences.
import { splitsPair } from '../../text.ts'

export interface Sentence {
  /** Offsets in the text. They leave out white space at both ends, and a file's line number in front. */
  from: number
  to: number
  /** From 1. In a numbered listing it is the number shown, and absent on the lines around the listing. */
  line?: number
}

/** How dsh's `read` tool numbers the lines of a file. */
const LINE_NUMBER = /^(\d+): ?/
const LISTING = /^<path>(.*)<\/path>\n/

/** The path of the file that `text` lists, if it is a listing. */
export const listedFile = (text: string): string | undefined => LISTING.exec(text)?.[1]

/**
 * `Intl.Segmenter` also breaks at the `?` of a URL and the `!` of `<!--`, which would cut a cause in two.
 * Here a Latin sentence ends only before a space, and a Chinese one anywhere.
 */
const LATIN_END = /(?<=\p{L}{2}|\D\d{1,9}|["'’”)\]`])[.!?]["'’”)\]*]{0,3}(?=[ \t]{1,4}[\p{Lu}\p{Lo}\d"'‘“([`*])/u
const CHINESE_END = /[。！？]{1,3}[”’」』）]{0,3}/u
const SENTENCE_END = new RegExp(`${LATIN_END.source}|${CHINESE_END.source}`, 'gu')

/** Minified code has no sentences. Beyond this many characters a text is cut anyway. */
const LONGEST = 1000
const PROSE_LINE_WORDS = 8

/** Whether `next` continues a sentence of hard-wrapped prose. */
function wrapsInto(line: string, next: string): boolean {
  const endsInWord = /[\p{L},]$/u.test(line.slice(-2))
  return endsInWord && /^\p{Ll}/u.test(next) && !/[={};]/.test(line) && line.split(' ').length >= PROSE_LINE_WORDS
}

function trimmed(text: string, { from, to, line }: Sentence): Sentence | undefined {
  const slice = text.slice(from, to)
  const start = to - slice.trimStart().length
  return start < to ? { from: start, to: from + slice.trimEnd().length, line } : undefined
}

function linesOf(text: string): Sentence[] {
  const isListing = LISTING.test(text)
  let offset = 0
  return text.split('\n').flatMap((content, index) => {
    const number = isListing ? LINE_NUMBER.exec(content) : null
    const line = isListing ? (number ? Number(number[1]) : undefined) : index + 1
    const from = offset + (number?.[0].length ?? 0)
    offset += content.length + 1
    return trimmed(text, { from, to: offset - 1, line }) ?? []
  })
}

function sentencesInLine(text: string, { from, to, line }: Sentence): Sentence[] {
  const ends = Array.from(text.slice(from, to).matchAll(SENTENCE_END), (end) => from + end.index + end[0].length)
  const sentences: Sentence[] = []
  let start = from
  for (const end of [...ends, to]) {
    while (start < end) {
      const limit = Math.min(end, start + LONGEST)
      const stop = splitsPair(text, limit) ? limit + 1 : limit
      const sentence = trimmed(text, { from: start, to: stop, line })
      if (sentence) sentences.push(sentence)
      start = stop
    }
  }
  return sentences
}

/** In order, without overlap, and in time linear in the text. */
export function sentencesOf(text: string): Sentence[] {
  const sentences: Sentence[] = []
  const content = ({ from, to }: Sentence) => text.slice(from, to)
  let above: Sentence | undefined
  for (const line of linesOf(text)) {
    const inLine = sentencesInLine(text, line)
    const open = sentences.at(-1)
    const isNextLine = above?.line !== undefined && line.line === above.line + 1
    if (isNextLine && inLine[0].to - open!.from <= LONGEST && wrapsInto(content(above!), content(line))) {
      open!.to = inLine.shift()!.to
    }
    for (const sentence of inLine) sentences.push(sentence)
    above = line
  }
  return sentences
}
