// Everything that `compare` says about a difference. Each text from a log is cut and masked here, and nowhere else.
import { causeOfParting, type RequestDifference } from '../core/request/difference.ts'
import { commonPrefixLength } from '../core/text.ts'
import { explain, type Explanation } from '../core/timeline/cause.ts'
import type { Difference, Side } from '../core/timeline/compare.ts'
import { excerptText, type MaskedExcerpt, maskedExcerpt, type Secrets, secretsIn } from '../core/timeline/excerpt.ts'
import type { Pair } from '../core/timeline/parting.ts'
import type { Recorder } from '../core/timeline/recorder.ts'
import type { Cue, Tape } from '../core/timeline/tape.ts'
import { type DiffPart, sideBySide, wordDiff } from '../core/timeline/word-diff.ts'
import { requestTexts } from './request-texts.ts'

const SIDE_CHARACTERS = 80
const REQUEST_BEFORE = 40
const REQUEST_AFTER = 120

export interface FindingPlace extends Side {
  tape: Tape
  /** The cue's name, and its text from the difference on. */
  name: string
  excerpt: string
}

export interface Finding extends Explanation {
  what: Difference['what']
  places: (FindingPlace | null)[]
  words: DiffPart[]
  /** `request.a` and `request.b` for a reader, with signs for what differs unseen. */
  requestLines?: Pair<string>
}

const masked = (text: string, secrets: Secrets) => excerptText(maskedExcerpt(text, 0, text.length, secrets))

function placeOf(tape: Tape, side: Side, secrets: Secrets): FindingPlace {
  const { name, text } = tape.cues[side.cue]
  const excerpt = excerptText(maskedExcerpt(text, side.offset, side.offset + SIDE_CHARACTERS, secrets))
  return { ...side, tape, name: masked(name, secrets), excerpt }
}

function cutRequest(request: RequestDifference, [a, b]: Pair<string>, secrets: Secrets) {
  const offset = commonPrefixLength(a, b)
  const cut = (text: string) =>
    maskedExcerpt(text, Math.max(0, offset - REQUEST_BEFORE), offset + REQUEST_AFTER, secrets)
  const excerpts: Pair<MaskedExcerpt> = [cut(a), cut(b)]
  const [left, right] = excerpts.map(excerptText)
  return {
    request: { ...request, name: masked(request.name, secrets), a: left, b: right },
    requestLines: sideBySide(excerpts),
  }
}

export function findingOf(runs: Recorder[], difference: Difference, mask: boolean): Finding {
  const [a, b] = runs.map(({ tape }) => tape)
  const attempts = difference.calls?.map((call, which) => runs[which].attempts[call.take])
  const explanation = explain(difference, attempts && causeOfParting(attempts[0], attempts[1]))
  const { request } = explanation
  const asked = request && requestTexts(attempts!, request)
  const [left, right] = [a, b].map(({ cues }, which): Cue | undefined => cues[difference.sides[which]?.cue ?? -1])
  const pairs: Pair<string>[] = [[left?.text ?? '', right?.text ?? ''], ...(asked ? [asked.pair] : [])]
  const context = [...a.cues, ...b.cues].map(({ text }) => text).concat(asked?.all ?? [])
  const secrets = mask ? secretsIn(pairs, context) : () => []
  return {
    ...explanation,
    ...(asked && cutRequest(request, asked.pair, secrets)),
    what: difference.what,
    places: difference.sides.map((side, which) => side && placeOf([a, b][which], side, secrets)),
    words: wordDiff(a, b, difference, secrets),
  }
}
