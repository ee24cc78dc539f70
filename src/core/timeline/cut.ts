// Cuts a tape down to the turns that the user wants to share, and masks its secrets.
import { reserve } from '../log/deltas.ts'
import { type Masker, maskerOf, withMasks } from '../redact/index.ts'
import { head } from '../text.ts'
import { addBeat, countWhile, createTape, type Cue, runEnd, type Tape } from './tape.ts'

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
function maskText(original: string, masker: Masker): Masked {
  const masks = masker.find(original)
  if (masks.length === 0) return unchanged(original)
  let growth = 0
  const ends = masks.map(({ from, to, text }) => to + (growth += text.length - (to - from)))
  return {
    text: withMasks(original, masks),
    move(offset) {
      const last = countWhile(masks.length, (at) => masks[at].from < offset) - 1
      return last < 0 ? offset : ends[last] + Math.max(0, offset - masks[last].to)
    },
  }
}

const LEFT_OUT = '[Left out: it may tell of turns that are not in this replay.]'
const leftOut: Masked = { text: LEFT_OUT, move: () => LEFT_OUT.length }
/** Notes whose text is only the name of a command, a tool, an outcome or an event. */
const NAMING_NOTES = new Set(['command', 'approvalAsked', 'approvalDecided', 'codeCall', 'hook', 'turnEnded', 'other'])

/**
 * Whether dsh or a plugin wrote the cue, and so may have made it from earlier turns: a summary, a recap, a list of
 * tasks. This goes by the kind of cue and not by its words, since a summary need share no word with its source.
 */
function mayRetell({ kind, name, text, index, isError }: Cue): boolean {
  if (text === '' || index >= 0 || isError) return false
  return kind === 'context' || (kind === 'note' && !NAMING_NOTES.has(name))
}

const TITLE_LENGTH = 60

/** A title for a cut tape: the start of its first prompt, which is masked already, or else the range of its turns. */
function titleFrom({ cues }: Tape): string {
  const prompt = cues.find(({ kind, text }) => kind === 'prompt' && text.trim())?.text
  const words = prompt?.replace(/[\s\p{Cc}]+/gu, ' ').trim()
  if (words) return words.length > TITLE_LENGTH ? `${head(words, TITLE_LENGTH)}…` : words
  const [first, last] = [cues.at(0)?.turn, cues.at(-1)?.turn]
  return first === undefined ? '' : first === last ? `Turn ${first}` : `Turns ${first}–${last}`
}

/**
 * A copy of some turns that starts at time 0 and holds nothing of the others. Secrets are looked for in all turns, as
 * one that is kept may repeat a value whose label is in one that is not.
 */
export function cutTape(tape: Tape, { fromTurn = -Infinity, toTurn = Infinity, mask }: CutOptions): Tape {
  const inRange = ({ turn }: { turn: number }) => turn >= fromTurn && turn <= toTurn
  const masker = mask ? maskerOf([tape.info.title, tape.cues.map(({ text }) => text)]) : undefined
  const clean = (text: string) => masker?.redact(text) ?? text
  const { times, blocks, ends, length } = tape.beats
  const firstBeat = tape.cues.find(inRange)?.firstBeat ?? length
  const firstAttempt = tape.takes.findIndex(inRange)
  const omitted = tape.cues.filter((cue) => cue.turn > 0 && !inRange(cue))
  const omitsEarlier = omitted.some(({ turn }) => turn < fromTurn)
  const textOf = (cue: Cue): Masked => {
    if (omitsEarlier && mayRetell(cue)) return leftOut
    return masker ? maskText(cue.text, masker) : unchanged(cue.text)
  }

  const copy = createTape()
  const kept = new Map<number, Masked & { number: number }>()
  for (let [beat, end] = [firstBeat, firstBeat]; beat < length; beat = end) {
    end = runEnd(blocks, beat, length)
    const cue = tape.cues[blocks[beat]]
    if (!inRange(cue)) continue
    let entry = kept.get(blocks[beat])
    if (!entry) {
      kept.set(blocks[beat], (entry = { ...textOf(cue), number: copy.cues.length }))
      const attempt = firstAttempt < 0 ? -1 : Math.max(-1, cue.take - firstAttempt)
      copy.cues.push({ ...cue, name: clean(cue.name), text: entry.text, take: attempt, firstBeat: copy.beats.length })
    }
    reserve(copy.beats, end - beat)
    for (let at = beat; at < end; at++) addBeat(copy, entry.number, entry.move(ends[at]), times[at] - times[firstBeat])
  }
  copy.takes = tape.takes.filter(inRange).map((attempt) => ({
    ...attempt,
    model: clean(attempt.model),
    firstBeat: attempt.firstBeat - firstBeat,
    failedAtBeat: Math.max(-1, attempt.failedAtBeat - firstBeat),
    stallBeat: Math.max(0, attempt.stallBeat - firstBeat),
  }))

  // The session's own title is kept only if no turn is left out and no prompt holds a secret. It may tell of any turn,
  // and is often a prompt's first words, which can end in half a secret.
  const hasSecrets = tape.cues.some(({ kind, text }) => kind === 'prompt' && clean(text) !== text)
  const title = omitted.length === 0 && !hasSecrets ? clean(tape.info.title) : ''
  copy.info = { ...tape.info, title: title || titleFrom(copy), open: false }
  return copy
}
