import { commonPrefixLength } from '../text.ts'
import { beatOfLength, type Cue, type Take, type Tape } from './tape.ts'

/** Where one run stands at the first difference. */
export interface Side {
  cue: number
  /** The first character that differs, in UTF-16 units of the cue's text. */
  offset: number
  /** The beat that wrote it. */
  beat: number
}

export interface Difference {
  /** `length`: one run has ended, and that side is null. `status`: only one of two results is an error. */
  what: 'text' | 'kind' | 'tool' | 'status' | 'length'
  sides: [Side | null, Side | null]
}

/** `unknown`: all that can be read matches, but a log is cut off. */
export type Comparison = { verdict: 'same' | 'unknown' } | ({ verdict: 'different' } & Difference)

function carriesMeaning({ kind, text }: Cue): boolean {
  if (kind === 'text' || kind === 'reasoning') return text !== ''
  return kind !== 'note' && kind !== 'context'
}

/** The blocks of one model call are taken in stream order, since which of them begins first is a matter of timing. */
function meaningOf({ cues }: Tape): number[] {
  const numbers = [...cues.keys()].filter((number) => carriesMeaning(cues[number]))
  const rank = (number: number) => (cues[number].index < 0 ? Number.MAX_SAFE_INTEGER : cues[number].index)
  return numbers.sort((a, b) => cues[a].take - cues[b].take || rank(a) - rank(b) || a - b)
}

function differenceOf(a: Cue | undefined, b: Cue | undefined): Difference['what'] | undefined {
  if (!a || !b) return 'length'
  if (a.kind !== b.kind) return 'kind'
  if (a.kind === 'call' && a.name !== b.name) return 'tool'
  if (a.text !== b.text) return 'text'
  return a.isError === b.isError ? undefined : 'status'
}

/** Compares prompts, text, reasoning, tool names, arguments and results; never ids, timing or how deltas were cut. */
export function compareTapes(a: Tape, b: Tape): Comparison {
  const [left, right] = [meaningOf(a), meaningOf(b)]
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const what = differenceOf(a.cues[left[at]], b.cues[right[at]])
    if (!what) continue
    const offset = what === 'text' ? commonPrefixLength(a.cues[left[at]].text, b.cues[right[at]].text) : 0
    const side = (tape: Tape, cue: number | undefined) =>
      cue === undefined ? null : { cue, offset, beat: beatOfLength(tape, cue, offset + 1) }
    return { verdict: 'different', what, sides: [side(a, left[at]), side(b, right[at])] }
  }
  return { verdict: a.info.tornAtLine || b.info.tornAtLine ? 'unknown' : 'same' }
}

/** The two model calls in which the runs part. Undefined if they part in a prompt or a tool result, or between calls. */
export function partingTakes(a: Tape, b: Tape, { sides }: Difference): [number, number] | undefined {
  const [left, right] = [a, b].map((tape, which) => {
    const cue = tape.cues[sides[which]?.cue ?? -1] as Cue | undefined
    const number = cue?.take ?? tape.takes.length - 1
    return { number, take: tape.takes[number] as Take | undefined, byModel: cue !== undefined && cue.index >= 0 }
  })
  const sameStep = left.take?.turn === right.take?.turn && left.take?.step === right.take?.step
  const inCall = (left.byModel && right.byModel) || ((left.byModel || right.byModel) && sameStep)
  return inCall ? [left.number, right.number] : undefined
}
