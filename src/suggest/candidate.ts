import { type Masker, maskerOf, REDACTED_SECRET } from '../redact.ts'
import type { Context } from './context.ts'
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

/** Puts the draft's secrets back in order. Undefined if the model added or lost a mask. */
function unmask(text: string, draft: string, masker: Masker): string | undefined {
  const masks = masker.find(draft)
  if (text.split(REDACTED_SECRET).length !== masks.length + 1) return undefined
  let [restored, rest] = ['', text]
  for (const mask of masks) {
    // The mask of a JSON number has quotes, which go with it if the model kept them.
    const at = rest.indexOf(REDACTED_SECRET)
    const quotedAt = at - mask.text.indexOf(REDACTED_SECRET)
    const [from, { length }] =
      quotedAt >= 0 && rest.startsWith(mask.text, quotedAt) ? [quotedAt, mask.text] : [at, REDACTED_SECRET]
    restored += rest.slice(0, from) + draft.slice(mask.from, mask.to)
    rest = rest.slice(from + length)
  }
  return restored + rest
}

/** The next draft that `candidate` proposes, or undefined if it is empty, too long, or nothing new. `masker` is the one that masked `context`. */
export function proposedDraft(
  candidate: string,
  draft: string,
  context: Context,
  maxBytes: number,
  masker = maskerOf(draft),
): string | undefined {
  if (byteLength(candidate) > maxBytes) return undefined
  const text = merge(candidate, draft, context.current, masker)
  if (!text || text.trim() === draft.trim() || context.currentCycleSkipped.includes(masker.redact(text)))
    return undefined
  return text
}

function merge(candidate: string, draft: string, { draft: sent, appendToDraft }: Context['current'], masker: Masker) {
  const extendsDraft = draft.trim() !== '' && candidate.startsWith(sent)
  if (!extendsDraft && !appendToDraft) return unmask(visibleText(candidate).trim(), draft, masker)
  // What the person typed stays as it is, spacing included.
  const addition = visibleText(extendsDraft ? candidate.slice(sent.length) : `\n${candidate}`).trimEnd()
  return addition.includes(REDACTED_SECRET) ? undefined : draft + addition
}
