/* What a person's earlier prompts and reactions say about their style. */
import type { SuggestConfig } from '../../config.ts'
import { type Digest, SAMPLE_BYTES } from './digest.ts'
import type { SuggestionOutcome } from './routes.ts'
import { cut, jsonBytes, newest } from './sizes.ts'

/** Strongest evidence first. Each list is oldest first. */
export interface Evidence {
  manualPrompts: string[]
  editedSuggestions: { suggested: string; sent: string }[]
  acceptedExact: string[]
  rejectedSuggestions: string[]
}

export const sample = (text = '') => cut(text, SAMPLE_BYTES)
/** The start of a prompt, by which two copies are matched even if they were cut to different sizes. */
const opening = (text: string) => text.slice(0, 40)

/**
 * Whether an outcome's message may hold an unmasked secret. The browser masked it without knowing its session's
 * secrets, and a digest does not keep them. So in a session that has secrets, a message is safe only if it equals one
 * of the digest's prompts, which were masked with them.
 */
export function mayRepeatSecret(
  { originalText, finalText }: SuggestionOutcome,
  { hasSecrets, prompts }: Digest,
): boolean {
  return hasSecrets && !prompts.some(({ text }) => text === sample(finalText ?? originalText))
}

/** The prompts of `digests` that went to `host`, oldest first, without those that began as a suggestion. */
export function typedPrompts(
  host: string | undefined,
  digests: readonly Digest[],
  outcomes: readonly SuggestionOutcome[],
): string[] {
  const suggested = new Set(
    outcomes.flatMap(({ origin, finalText }) => (origin !== 'manual' && finalText ? [opening(finalText)] : [])),
  )
  return digests
    .flatMap(({ prompts }) => prompts)
    .filter((prompt) => prompt.host === host && !suggested.has(opening(prompt.text)))
    .sort((a, b) => a.at - b.at)
    .map(({ text }) => text)
}

/** Fills `maxBytes` from the strongest kind down, so that weak evidence is the first to go. The texts are masked. */
export function weigh(
  typed: string[],
  outcomes: readonly SuggestionOutcome[],
  config: SuggestConfig,
  maxBytes: number,
): Evidence {
  const submitted = (origin: SuggestionOutcome['origin']) =>
    outcomes.filter((outcome) => outcome.action === 'submitted' && outcome.origin === origin)
  const rejected = outcomes.filter(({ action }) => action === 'cycled')

  const evidence: Evidence = { manualPrompts: [], editedSuggestions: [], acceptedExact: [], rejectedSuggestions: [] }
  const room = () => maxBytes - jsonBytes(evidence)
  const manual = [...submitted('manual').map(({ finalText }) => sample(finalText)), ...typed]
  const edits = submitted('suggestion-edited')
    .map(({ originalText, finalText }) => ({ suggested: sample(originalText), sent: sample(finalText) }))
    .filter(({ suggested, sent }) => suggested && sent)
  const accepted = submitted('suggestion-exact').map(({ originalText, finalText }) => sample(finalText ?? originalText))
  const skipped = rejected.map(({ originalText }) => sample(originalText))

  // Edits get up to half of the room first, so that long prompts, which weigh the same, cannot crowd them out.
  evidence.editedSuggestions = newest(edits, config.maxEditedSuggestions, room() / 2)
  evidence.manualPrompts = newest(distinct(manual), config.maxManualPrompts, room())
  evidence.acceptedExact = newest(distinct(accepted), config.maxAcceptedExact, room())
  evidence.rejectedSuggestions = newest(distinct(skipped), config.maxRejectedSuggestions, room())
  return evidence
}

/** The last occurrence of each text that is not empty. */
function distinct(texts: string[]): string[] {
  return [...new Set(texts.toReversed())].filter(Boolean).reverse()
}
