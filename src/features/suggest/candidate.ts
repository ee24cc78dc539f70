import { maskerOf, REDACTED_SECRET } from '../../core/redact/index.ts'
import type { SuggestionContext } from './context.ts'
import { continuationOf } from './continuation.ts'
import { byteLength } from './sizes.ts'

/** The candidate in one whole JSON object, which a model may have put in a code fence. */
function parseCandidate(text: string): string | undefined {
  try {
    const { candidate } = JSON.parse(text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1))
    return typeof candidate === 'string' ? candidate : undefined
  } catch {
    return undefined
  }
}

/** The complete candidates in a model's answer so far: one a line, or else one that spans the lines. */
export function candidatesIn(answer: string): string[] {
  // Some local servers leave the reasoning in the text, and it may rehearse an answer.
  const spoken = answer.replace(/^\s*<think>[^]*?(?:<\/think>|$)/, '')
  const lines = spoken.split('\n').filter((line) => line.includes('}'))
  return [...lines, spoken].flatMap((text) => parseCandidate(text) ?? [])
}

const INVISIBLE = /(?!\n)[\p{Cc}\p{Cf}\p{Co}\p{Cs}\p{Default_Ignorable_Code_Point}\u2800\ufffc]/gu
/** Joiners and the emoji selector do visible work inside emoji and in Arabic and Indic scripts. */
const SHAPING = /(?<=\p{Emoji})\ufe0f|(?<=[^\0-\xff\u200c\u200d])[\u200c\u200d](?=[^\0-\xff\p{Cf}])/uy

/** `text` without anything that takes effect unseen: control and bidi characters, and runs of blank space. */
function visibleText(text: string): string {
  const spaced = text.replace(/\r\n?|[\u0085\u2028\u2029]/g, '\n').replaceAll('\t', ' ')
  return spaced
    .replace(INVISIBLE, (character, position: number) => {
      SHAPING.lastIndex = position
      return SHAPING.test(spaced) ? character : ''
    })
    .replace(/\s+/g, (space) => (space.includes('\n') ? '\n' : ' '))
}

/** What `candidate` adds to the draft as it was sent. A text that does not restate the draft goes on a new line. */
function additionOf(candidate: string, { draft: sent, appendToDraft }: SuggestionContext['current']): string {
  if (sent.trim() === '') return visibleText(candidate).trim()
  const isOnlyAddition = appendToDraft && !candidate.startsWith(sent)
  const continuation = isOnlyAddition ? undefined : continuationOf(sent, candidate)
  const addition = visibleText(continuation ?? `\n${candidate}`).trimEnd()
  if (sent.endsWith('\n')) return addition.trimStart()
  return sent.endsWith(' ') ? addition.replace(/^ /, '') : addition
}

/**
 * `draft`, unchanged, and what `candidate` adds to it. Undefined if the candidate is too long, adds nothing new, or adds
 * a mask. `masker` is the one that masked `context`.
 */
export function proposedDraft(
  candidate: string,
  draft: string,
  context: SuggestionContext,
  maxBytes: number,
  masker = maskerOf(draft),
): string | undefined {
  if (byteLength(candidate) > maxBytes) return undefined
  const addition = additionOf(candidate, context.current)
  if (addition === '' || addition.includes(REDACTED_SECRET)) return undefined
  const text = draft + addition
  return context.currentCycleSkipped.includes(masker.redact(text)) ? undefined : text
}
