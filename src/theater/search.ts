import type { Cue, Tape } from './tape.ts'

export interface Span {
  cue: number
  from: number
  to: number
}

export const MAX_HITS = 1000

/** Where a phrase stands, in any letter case, whichever deltas it spans. */
export function search(tape: Tape, phrase: string, include: (cue: Cue) => boolean): Span[] {
  const hits: Span[] = []
  if (phrase === '') return hits
  const pattern = new RegExp(phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), 'giu')
  for (let cue = 0; cue < tape.cues.length; cue++) {
    if (!include(tape.cues[cue])) continue
    for (let match; (match = pattern.exec(tape.cues[cue].text));) {
      if (hits.push({ cue, from: match.index, to: pattern.lastIndex }) === MAX_HITS) return hits
    }
  }
  return hits
}
