// What the stage writes around a cue's text. The rows and the search both take it from here.
import type { ShownFields } from '../../../src/core/timeline/search.ts'
import type { Cue, Tape } from '../../../src/core/timeline/tape.ts'
import { isShown } from './settings.ts'
import { cueLabel } from './strings.ts'

/** Whether a cue is the first thing on the stage that its attempt wrote. */
export function opensAttempt({ cues, takes }: Tape, number: number): boolean {
  const { take, index, firstBeat } = cues[number]
  if (index < 0 && takes[take]?.failedAtBeat !== firstBeat) return false
  for (let earlier = number - 1; cues[earlier]?.take === take; earlier--) {
    if (cues[earlier].index >= 0 && cues[earlier].text !== '' && isShown(cues[earlier])) return false
  }
  return true
}

/** A cue's caption. A prompt and an answer's only text have none, as their styles set them apart. */
export function captionOf(cue: Cue): string {
  return cue.kind === 'prompt' || (cue.kind === 'text' && cue.sample === 0) ? '' : cueLabel(cue)
}

/** The name beside a cue's caption. A note has none there, because its caption is its name. */
export const nameOf = ({ kind, name }: Cue): string => (kind === 'note' ? '' : name)

export function shownOf(tape: Tape): ShownFields {
  return (number) => {
    const cue = tape.cues[number]
    if (!isShown(cue) || (cue.text === '' && (cue.kind === 'text' || cue.kind === 'reasoning'))) return undefined
    const model = opensAttempt(tape, number) ? tape.takes[cue.take].model : ''
    return { model, label: captionOf(cue), name: nameOf(cue), text: cue.text }
  }
}
