/* A model that is asked to repeat a draft and go on often rewords it. Only what it adds after the draft is of use. */

/** A character of a script without spaces, or else a run of letters and digits. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[[\p{L}\p{M}\p{N}_]--[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]]+/gv

interface Word {
  text: string
  at: number
}

const wordsOf = (text: string): Word[] =>
  Array.from(text.matchAll(WORD), (match) => ({ text: match[0].toLowerCase(), at: match.index }))

/** For each count of `answer`'s first words, how many words of `draft` they hold in order. */
function sharedCounts(draft: Word[], answer: Word[]): number[] {
  let counts = Array.from({ length: answer.length + 1 }, () => 0)
  for (const word of draft) {
    const isLast = word === draft.at(-1)
    const next = [0]
    answer.forEach(({ text }, index) => {
      // The last word may be half typed.
      const isSame = isLast ? text.startsWith(word.text) : text === word.text
      next.push(Math.max(next[index], counts[index + 1], counts[index] + Number(isSame)))
    })
    counts = next
  }
  return counts
}

/** Where `answer` has done restating `draft`'s words. Undefined if it holds fewer than half of them. */
function endOfWords(draft: Word[], answer: Word[]): number | undefined {
  if (draft.length === 0 || 2 * answer.length < draft.length) return undefined
  const counts = sharedCounts(draft, answer)
  const most = counts.at(-1)!
  if (2 * most < draft.length) return undefined
  const { text, at } = answer[counts.indexOf(most) - 1]
  const typed = draft.at(-1)!.text
  return at + (text.startsWith(typed) ? typed : text).length
}

/** `text` without the marks that close `draft`, such as brackets or a code fence, as far as it starts with them. */
function afterMarks(text: string, marks: string): string {
  let rest = text
  for (const mark of marks.replace(/\s/g, '')) {
    const trimmed = rest.trimStart()
    if (trimmed.startsWith(mark)) rest = trimmed.slice(mark.length)
  }
  return rest
}

/** What `answer` adds after `draft`. Undefined if it does not restate the draft at all. */
export function continuationOf(draft: string, answer: string): string | undefined {
  if (answer.startsWith(draft)) return answer.slice(draft.length)
  const words = wordsOf(draft)
  const end = endOfWords(words, wordsOf(answer))
  if (end === undefined) return undefined
  const last = words.at(-1)!
  const marks = draft.slice(last.at + last.text.length)
  const rest = afterMarks(answer.slice(end), marks)
  // If the draft ends in punctuation or a space, the answer's own ending of that word and its punctuation are dropped.
  return marks ? rest.replace(/^[a-z]*[.,;:!?。，；：！？]*/, '') : rest
}
