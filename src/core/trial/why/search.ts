// The search for the pieces of a request that cause an outcome. docs/why.md describes the method.
import type { Proportion } from '../statistics.ts'
import { addCounts, NO_CALLS } from './belief.ts'
import { confirmEach, type ConfirmedPiece } from './confirm.ts'
import { dropAt } from './drop.ts'
import { Halt, Lab, type LabOptions } from './lab.ts'
import { narrow } from './narrow.ts'

export type Verdict =
  /** One piece; several that are each enough; several that are needed together. */
  | 'found'
  | 'each-enough'
  | 'needed-together'
  /** The step does not repeat often enough to study. */
  | 'rare'
  /** Nothing that was tried changes it. */
  | 'unchanged'
  | Halt['reason']

export interface SearchFinding {
  verdict: Verdict
  /** In the request's order. Empty unless fresh calls have confirmed them. */
  causes: ConfirmedPiece[]
  /** Why the search ended early. It can have causes all the same, and going on may add one that is needed with them. */
  halted?: Halt['reason']
  /** Where the search ended early: for each piece, the probability that it is the next cause. */
  chances?: Float64Array
}

/** A real request has many pieces without which the step makes no sense, so the search does not list them all. */
const MOST_NEEDED = 3
const PARTNER_TRIES = 2
/** Below this rate there is too little outcome to take away. */
const RARE = 0.4

const weights = (size: number, weightOf: (piece: number) => number) =>
  Float64Array.from({ length: size }, (_, piece) => weightOf(piece))

/**
 * After a suspect has failed, either noise misled the search and the cause is close by, or the suspect is enough and so
 * is a later piece. Each gets half of the suspicion.
 */
function suspicionAfter(failed: number[], chances: Float64Array): Float64Array {
  const last = failed.at(-1)!
  const rest = chances.map((chance, piece) => (failed.includes(piece) ? 0 : chance))
  const total = rest.reduce((sum, chance) => sum + chance, Number.MIN_VALUE)
  const later = (piece: number) => (piece > last ? 1 / (chances.length - last) : 0.1 / chances.length)
  return rest.map((chance, piece) => (failed.includes(piece) ? 0 : chance / total + later(piece)))
}

const isRare = ({ matched, answered }: Proportion): boolean => matched < RARE * answered

/** Which of the two verdicts without a cause holds. A few unlucky calls must not pass for a step that is rare. */
async function verdictOnFlat(lab: Lab, seen: Proportion): Promise<'rare' | 'unchanged'> {
  let uncut = seen
  while (isRare(uncut) && uncut.answered < (uncut.matched > 0 ? 20 : 8)) {
    uncut = addCounts(uncut, (await lab.repeat(dropAt(lab.pieces.length, [], [])))[0])
  }
  return isRare(uncut) ? 'rare' : 'unchanged'
}

/** One piece that the outcome needs, or several that are each enough for it. */
async function firstCauses(lab: Lab): Promise<ConfirmedPiece[] | 'rare' | 'unchanged'> {
  const size = lab.pieces.length
  const [repeated] = await lab.repeat(dropAt(size, [], []))
  const suspects: number[] = []
  const always = { kept: [], dropped: suspects, certainty: 0.98 }
  let narrowed = await narrow(lab, { ...always, suspicion: weights(size, () => 1), uncut: repeated, doubt: 0.5 })
  if (narrowed.piece === undefined) return verdictOnFlat(lab, narrowed.uncut)

  while (narrowed.piece !== undefined) {
    suspects.push(narrowed.piece)
    let causes = await confirmEach(lab, [narrowed.piece])
    if (causes.length === 0 && suspects.length > 1) causes = await confirmEach(lab, suspects)
    if (causes.length > 0) return causes
    const suspicion = suspicionAfter(suspects, narrowed.chances)
    narrowed = await narrow(lab, { ...always, suspicion, uncut: NO_CALLS, doubt: 0.15 })
  }
  if (!isRare(addCounts(narrowed.uncut, narrowed.bare))) return verdictOnFlat(lab, repeated)
  // The outcome has gone with the suspects, so they may have failed by bad luck.
  const retested = await confirmEach(lab, suspects)
  return retested.length > 0 ? retested : firstCauses(lab)
}

/** Another piece that the outcome needs, unless `needed` bring it with all else dropped. */
async function partnerOf(lab: Lab, needed: ConfirmedPiece[]): Promise<ConfirmedPiece | undefined> {
  const kept = needed.flatMap(({ piece }) => [piece, lab.pieces[piece].holder ?? piece])
  const earliest = Math.min(...needed.map(({ piece }) => piece))
  // The prefix that ends with the earliest cause was seen to be enough, so a partner is likely to lie within it.
  let suspicion: Float64Array = weights(lab.pieces.length, (piece) =>
    kept.includes(piece) ? 0 : piece < earliest ? 1 : 0.01,
  )
  const uncut: Proportion = needed[0].with
  for (let tries = 0; tries < PARTNER_TRIES; tries++) {
    const narrowed = await narrow(lab, { suspicion, kept, dropped: [], uncut, doubt: 0.5, certainty: 0.9 })
    if (narrowed.piece === undefined) return undefined
    const [partner] = await confirmEach(lab, [narrowed.piece])
    if (partner) return partner
    suspicion = narrowed.chances.with(narrowed.piece, 0)
  }
  return undefined
}

const inOrder = (causes: ConfirmedPiece[]) => causes.toSorted((a, b) => a.piece - b.piece)

/** Rejects only if `experiment` does. The same observations always lead to the same next calls. */
export async function searchForCause(options: LabOptions): Promise<SearchFinding> {
  const lab = new Lab(options)
  const needed: ConfirmedPiece[] = []
  const found = (): SearchFinding => ({
    verdict: needed.length > 1 ? 'needed-together' : 'found',
    causes: inOrder(needed),
  })
  try {
    const first = await firstCauses(lab)
    if (typeof first === 'string') return { verdict: first, causes: [] }
    if (first.length > 1) return { verdict: 'each-enough', causes: inOrder(first) }
    let next: ConfirmedPiece | undefined = first[0]
    while (next && needed.push(next) < MOST_NEEDED) next = await partnerOf(lab, needed)
    return found()
  } catch (error) {
    if (!(error instanceof Halt)) throw error
    const soFar = needed.length > 0 ? found() : { verdict: error.reason, causes: [] }
    return { ...soFar, halted: error.reason, chances: lab.progress.chances }
  }
}
