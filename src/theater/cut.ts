import { reserve } from '../log/deltas.ts'
import { findSecrets, redact, REDACTED_SECRET } from '../redact.ts'
import { addBeat, countWhile, createTape, runEnd, type Tape } from './tape.ts'

export interface CutOptions {
  fromTurn?: number
  toTurn?: number
  mask: boolean
}

interface Masked {
  text: string
  /** Where an offset of the original lies now. One inside a secret moves to the end of its mask. */
  move(offset: number): number
}

const unchanged = (text: string): Masked => ({ text, move: (offset) => offset })

/** Secrets are looked for in the whole text, so it does not matter how deltas cut it. */
function maskText(original: string): Masked {
  let [text, copied] = ['', 0]
  const masks = findSecrets(original).map(({ from, to }) => {
    text += original.slice(copied, from) + REDACTED_SECRET
    copied = to
    return { from, to, end: text.length }
  })
  if (masks.length === 0) return unchanged(original)
  return {
    text: text + original.slice(copied),
    move(offset) {
      const mask = masks[countWhile(masks.length, (at) => masks[at].from < offset) - 1]
      return mask ? mask.end + Math.max(0, offset - mask.to) : offset
    },
  }
}

/** A copy of some turns that starts at time 0 and holds nothing of the others. */
export function cutTape(tape: Tape, { fromTurn = -Infinity, toTurn = Infinity, mask }: CutOptions): Tape {
  const inRange = ({ turn }: { turn: number }) => turn >= fromTurn && turn <= toTurn
  const clean = mask ? redact : (text: string) => text
  const { times, blocks, ends, length } = tape.beats
  const firstBeat = tape.cues.find(inRange)?.firstBeat ?? length
  const firstTake = tape.takes.findIndex(inRange)
  const copy = createTape()
  // A title is the first prompt's first words, and half a secret in it would no longer be recognised.
  const firstPrompt = tape.cues.find((cue) => cue.kind === 'prompt')?.text ?? ''
  const title = firstBeat === 0 && clean(firstPrompt) === firstPrompt ? clean(tape.info.title) : ''
  copy.info = { ...tape.info, title, open: false }

  const kept = new Map<number, Masked & { number: number }>()
  for (let [beat, end] = [firstBeat, firstBeat]; beat < length; beat = end) {
    end = runEnd(blocks, beat, length)
    const cue = tape.cues[blocks[beat]]
    if (!inRange(cue)) continue
    let entry = kept.get(blocks[beat])
    if (!entry) {
      const masked = mask ? maskText(cue.text) : unchanged(cue.text)
      kept.set(blocks[beat], (entry = { ...masked, number: copy.cues.length }))
      const take = firstTake < 0 ? -1 : Math.max(-1, cue.take - firstTake)
      copy.cues.push({ ...cue, name: clean(cue.name), text: entry.text, take, firstBeat: copy.beats.length })
    }
    reserve(copy.beats, end - beat)
    for (let at = beat; at < end; at++) addBeat(copy, entry.number, entry.move(ends[at]), times[at] - times[firstBeat])
  }
  copy.takes = tape.takes.filter(inRange).map((take) => ({
    ...take,
    model: clean(take.model),
    firstBeat: take.firstBeat - firstBeat,
    failedAtBeat: Math.max(-1, take.failedAtBeat - firstBeat),
    stallBeat: Math.max(0, take.stallBeat - firstBeat),
  }))
  return copy
}
