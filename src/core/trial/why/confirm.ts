// Tests suspects with calls that the search has not seen, on the whole request, with nothing cut off its end.
import { fisherExact, type Proportion } from '../statistics.ts'
import { addCounts, chanceOfNoEffect } from './belief.ts'
import { type Drop, dropAt } from './drop.ts'
import type { Lab } from './lab.ts'

export interface ConfirmedPiece {
  piece: number
  with: Proportion
  without: Proportion
}

/** Stricter than Rerun's bar, because the test is made after every round, and a search may try several suspects. */
const CONFIRMING_P = 0.02
const MOST_CALLS_A_SIDE = 30
const HOPELESS = 0.9

const isConfirmed = (present: Proportion, absent: Proportion): boolean =>
  present.matched > absent.matched && fisherExact(present, absent) <= CONFIRMING_P

/** The two counts, if the outcome is significantly rarer under `without`. */
async function contrast(lab: Lab, present: Drop, absent: Drop): Promise<Omit<ConfirmedPiece, 'piece'> | undefined> {
  // An innocent suspect usually shows in the first calls without it, which saves the calls with it.
  let [without] = await lab.repeat(absent)
  if (without.matched > without.answered / 2) return undefined
  let [withIt] = await lab.repeat(present)
  while (!isConfirmed(withIt, without)) {
    if (withIt.answered >= MOST_CALLS_A_SIDE || chanceOfNoEffect(withIt, without) > HOPELESS) return undefined
    const more = await lab.repeat(present, absent)
    withIt = addCounts(withIt, more[0])
    without = addCounts(without, more[1])
  }
  return { with: withIt, without }
}

/**
 * Those of `suspects` that are each enough, with the others dropped. For one suspect that is the whole request against
 * the request without it. Suspects that fail are put back and the rest tested anew, so the counts are of the pieces named.
 */
export async function confirmEach(lab: Lab, suspects: number[]): Promise<ConfirmedPiece[]> {
  const size = lab.pieces.length
  const chances = new Float64Array(size)
  for (const piece of suspects) chances[piece] = 1 / suspects.length
  lab.report({ phase: 'confirming', chances })

  const confirmed: ConfirmedPiece[] = []
  for (const piece of suspects.toReversed()) {
    const others = suspects.filter((other) => other !== piece)
    const counts = await contrast(lab, dropAt(size, [], others), dropAt(size, [], suspects))
    if (counts) confirmed.unshift({ piece, ...counts })
    // If the newest suspect fails, the outcome survives the loss of them all, and no other can pass.
    else if (confirmed.length === 0) return []
  }
  const passed = confirmed.map(({ piece }) => piece)
  return passed.length === suspects.length ? confirmed : confirmEach(lab, passed)
}
