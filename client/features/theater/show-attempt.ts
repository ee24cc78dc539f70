import type { Position } from '../../../src/core/request/attempts.ts'
import { opensAttempt } from './captions.ts'
import type { Deck } from './deck.ts'

/**
 * Pauses at the end of the latest attempt that fits, with its heading marked. False if the tape has no such attempt
 * yet.
 */
export function showAttempt(deck: Deck, { turn, step, attempt }: Position): boolean {
  const tape = deck.tape()
  const position = tape.takes.findLastIndex(
    (each) => each.turn === turn && each.step === (step ?? each.step) && each.attempt === (attempt ?? each.attempt),
  )
  if (position < 0) return false
  const { model, firstBeat } = tape.takes[position]
  const isOwn = (number: number) => tape.cues[number].take === position && tape.cues[number].turn === turn
  const own = [...tape.cues.keys()].filter(isOwn)
  const cue = own.find((number) => opensAttempt(tape, number))
  const lastBeat = own.reduce((last, number) => Math.max(last, tape.cues[number].lastBeat), firstBeat)
  const heading = cue === undefined ? undefined : ({ cue, field: 'model', from: 0, to: model.length } as const)
  deck.jump((player) => player.showBeat(lastBeat), heading)
  return true
}
