import type { Tape } from './tape.ts'

/** The texts that the stage shows for a cue, from the top down. */
const FIELDS = ['model', 'label', 'name', 'text'] as const
export type Field = (typeof FIELDS)[number]

export interface Match {
  cue: number
  field: Field
  from: number
  to: number
}

/** What the stage shows of a cue. Undefined if it is hidden. */
export type ShownFields = (cue: number) => Partial<Record<Field, string>> | undefined

export const MAX_HITS = 1000

/** Where a phrase stands on the stage, in any letter case, whichever deltas it spans. */
export function searchTape({ cues }: Tape, phrase: string, shown: ShownFields): Match[] {
  const hits: Match[] = []
  if (phrase === '') return hits
  const pattern = new RegExp(RegExp.escape(phrase), 'giu')
  for (let cue = 0; cue < cues.length; cue++) {
    const texts = shown(cue)
    for (const field of FIELDS) {
      const text = texts?.[field]
      for (let match; text && (match = pattern.exec(text));) {
        if (hits.push({ cue, field, from: match.index, to: pattern.lastIndex }) === MAX_HITS) return hits
      }
    }
  }
  return hits
}
