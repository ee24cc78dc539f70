// A run's outline is what a comparison reads of it: the cues that carry meaning, and each ending that was not normal.
import { type Ending, TURN_ENDINGS } from './endings.ts'
import type { Cue, Tape } from './tape.ts'

/** Either a cue or an ending. */
export interface Item {
  cue?: number
  ending?: Ending
  /** The position in `Tape.takes` of the item's attempt, or else of the last attempt before it. */
  attempt: number
  /** Which sample of that attempt the item belongs to, from 0. Absent if the model did not write it. */
  sample?: number
  /** The attempt failed, and the log stops before it shows whether a retry follows. */
  mayRetry?: boolean
}

function carriesMeaning({ kind, text, sample }: Cue): boolean {
  if (kind === 'text' || kind === 'reasoning') return text !== '' || sample > 0
  return kind !== 'note' && kind !== 'context'
}

/** `cut-off` or `running` if the log may lack the rest of the run. */
function openEnding({ info }: Tape): Ending | undefined {
  if (info.tornAtLine) return 'cut-off'
  return info.open ? 'running' : undefined
}

/** How a sample ended. This looks past its attempt, to tell a failure that was retried, or a log that stops there. */
export function endingOf(tape: Tape, attempt: number, sample: number): Ending {
  const { turn, step, endings, outcome } = tape.takes[attempt]
  const ending = endings[sample] ?? endings[0]
  const next = tape.takes.at(attempt + 1)
  if (outcome !== 'completed' && next?.turn === turn && next.step === step) return 'retried'
  const lacksEnd = outcome === 'streaming' || outcome === 'interrupted'
  return (lacksEnd && !next && openEnding(tape)) || ending
}

function mayBeRetried(tape: Tape, attempt: number): boolean {
  const { outcome, turn } = tape.takes[attempt]
  return (
    outcome === 'failed' && attempt === tape.takes.length - 1 && tape.cues.at(-1)?.turn === turn && !!openEnding(tape)
  )
}

/**
 * The items of one attempt. Its blocks go by their index in the stream, since which begins first is a matter of timing.
 */
function attemptItems(tape: Tape, attempt: number, numbers: number[]): Item[] {
  const { cues } = tape
  const written = numbers.filter((cue) => cues[cue].index >= 0 && carriesMeaning(cues[cue]))
  written.sort((a, b) => cues[a].index - cues[b].index)
  const mayRetry = mayBeRetried(tape, attempt)
  // An attempt that wrote nothing and was retried is left out: it changed only the timing.
  if (written.length === 0 && (mayRetry || endingOf(tape, attempt, 0) === 'retried')) return []
  const bySample = Map.groupBy(written, (cue) => Math.max(0, cues[cue].sample - 1))
  return tape.takes[attempt].endings.flatMap((_, sample) => {
    const items: Item[] = (bySample.get(sample) ?? []).map((cue) => ({ cue, attempt, sample }))
    const ending = endingOf(tape, attempt, sample)
    return ending === 'normal' ? items : [...items, { ending, attempt, sample, mayRetry }]
  })
}

export function outlineOf(tape: Tape): Item[] {
  const { cues, takes: attempts, info } = tape
  const items: Item[] = []
  function endTurn(ending: Ending | undefined, attempt: number): void {
    if (ending && items.at(-1)?.ending !== ending) items.push({ ending, attempt })
  }
  const byAttempt = Map.groupBy(cues.keys(), (cue) => cues[cue].take)
  for (let attempt = -1; attempt < attempts.length; attempt++) {
    const numbers = byAttempt.get(attempt) ?? []
    if (attempt >= 0) for (const item of attemptItems(tape, attempt, numbers)) items.push(item)
    for (const cue of numbers) {
      if (cues[cue].index >= 0) continue
      if (carriesMeaning(cues[cue])) items.push({ cue, attempt })
      else if (cues[cue].kind === 'note') endTurn(TURN_ENDINGS.get(cues[cue].name), attempt)
    }
  }
  // dsh 0.1.0 can fail to log the end of a turn that was cancelled early.
  if (items.at(-1)?.ending === 'stopped' && !info.tornAtLine) return items
  endTurn(openEnding(tape) ?? (info.interrupted ? 'interrupted' : undefined), attempts.length - 1)
  return items
}
