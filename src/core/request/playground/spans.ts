// Which parts of a document a model wrote, and where in which sample they came from.
import * as v from 'valibot'

export const Index = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

/** One sample of one run. A run's number is that of its turn, which a fork keeps. */
export const NodeId = v.object({ run: Index, sample: Index })
export type NodeId = v.InferOutput<typeof NodeId>

export const isSameNode = (a: NodeId | undefined, b: NodeId | undefined): boolean =>
  a?.run === b?.run && a?.sample === b?.sample

/**
 * The document's `length` characters from `at` are the sample's from `offset`. With `swapped` set to 1 they are instead an
 * alternative that the user chose for the token at `offset`. A tuple, because every run logs all its document's spans.
 */
export type Span = [at: number, length: number, run: number, sample: number, offset: number, swapped: 0 | 1]
export const Spans: v.GenericSchema<Span[]> = v.array(
  v.strictTuple([Index, Index, Index, Index, Index, v.picklist([0, 1])]),
)

/** A stretch of text that an edit left alone. */
export interface Kept {
  from: number
  length: number
  /** Where the stretch starts after the edit. */
  movedTo: number
}

function continues(before: Span, after: Span): boolean {
  const [at, length, run, sample, offset, swapped] = before
  const next: Span = [at + length, after[1], run, sample, offset + length, 0]
  return !swapped && next.every((value, index) => value === after[index])
}

/** Joins neighbours that an edit once cut apart, so that the token between them is whole again. */
function joined(spans: readonly Span[]): Span[] {
  const result: Span[] = []
  for (const span of spans) {
    const last = result.at(-1)
    if (last && continues(last, span)) result[result.length - 1] = last.with(1, last[1] + span[1]) as Span
    else if (span[1] > 0) result.push(span)
  }
  return result
}

/** What is left of `spans` after an edit. Both lists are in order, and so is the result. */
export function mapSpans(spans: readonly Span[], kept: readonly Kept[]): Span[] {
  const result: Span[] = []
  let first = 0
  for (const [at, length, run, sample, offset, swapped] of spans) {
    while (first < kept.length && kept[first].from + kept[first].length <= at) first++
    for (let index = first; index < kept.length && kept[index].from < at + length; index++) {
      const { from, movedTo } = kept[index]
      const start = Math.max(at, from)
      const size = Math.min(at + length, from + kept[index].length) - start
      if (!swapped || size === length)
        result.push([start - from + movedTo, size, run, sample, offset + start - at, swapped])
    }
  }
  return joined(result)
}

/** Adds `span` in order. It must lie on text that no other span covers. */
export const withSpan = (spans: readonly Span[], span: Span): Span[] =>
  joined([...spans, span].sort((a, b) => a[0] - b[0]))

export interface MarkedText {
  text: string
  spans: Span[]
}

/** Puts text from a sample in place of everything between `from` and `to`. */
export function splice(
  document: MarkedText,
  from: number,
  to: number,
  text: string,
  source: NodeId & { offset: number; swapped?: boolean },
): MarkedText {
  const kept = [
    { from: 0, length: from, movedTo: 0 },
    { from: to, length: document.text.length - to, movedTo: from + text.length },
  ]
  const span: Span = [from, text.length, source.run, source.sample, source.offset, source.swapped ? 1 : 0]
  return {
    text: document.text.slice(0, from) + text + document.text.slice(to),
    spans: withSpan(mapSpans(document.spans, kept), span),
  }
}
