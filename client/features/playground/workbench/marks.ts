// What the editor knows of its text beyond the characters. It follows every edit, and undo restores it.
import { invertedEffects } from '@codemirror/commands'
import { type ChangeDesc, type Extension, MapMode, StateEffect, StateField, type Transaction } from '@codemirror/state'
import { type Kept, mapSpans, type NodeId, type Span, withSpan } from '../../../../src/core/request/playground/spans.ts'
import type { Pending } from '../../../../src/features/playground/routes.ts'

export interface Marks {
  spans: Span[]
  node?: NodeId
  pending?: Pending
}

function mapThrough(spans: Span[], changes: ChangeDesc): Span[] {
  const kept: Kept[] = []
  changes.iterGaps((from, movedTo, length) => kept.push({ from, movedTo, length }))
  return mapSpans(spans, kept)
}

export const setSpans = StateEffect.define<Span[]>({ map: mapThrough })
export const addSpan = StateEffect.define<Span>()
export const setNode = StateEffect.define<NodeId | undefined>()
export const setPending = StateEffect.define<Pending | undefined>()

/** If the user typed over or deleted the character before `at`, gives the start of the range that was replaced. */
function replacedUpTo(at: number, transaction: Transaction): number | undefined {
  const isByHand = ['input', 'delete'].some((event) => transaction.isUserEvent(event))
  if (!isByHand || transaction.isUserEvent('input.replace')) return undefined
  let start: number | undefined
  transaction.changes.iterChangedRanges((from, to) => {
    if (from < at && to >= at) start = from
  })
  return start
}

function mapPending(pending: Pending, transaction: Transaction): Pending | undefined {
  const { changes } = transaction
  const replaced = replacedUpTo(pending.at, transaction)
  // Once a sample's beginning is gone, as after Select all, we stop writing it: the rest was not written for the new text.
  if (replaced !== undefined && replaced <= (pending.written ? pending.at - pending.written.length : 0))
    return undefined
  const endsWithItsText = pending.written !== '' && transaction.isUserEvent('undo')
  // Text typed where a sample is arriving goes after it, so that each stays in one piece.
  const at = changes.mapPos(replaced ?? pending.at, -1, endsWithItsText ? MapMode.TrackBefore : MapMode.Simple)
  return at === null ? undefined : { ...pending, at }
}

function update(before: Marks, transaction: Transaction): Marks {
  const { changes, docChanged, effects } = transaction
  let marks = before
  if (docChanged) {
    const pending = before.pending && mapPending(before.pending, transaction)
    marks = { ...before, spans: mapThrough(before.spans, changes), pending }
  }
  for (const effect of effects) {
    if (effect.is(setSpans)) marks = { ...marks, spans: effect.value }
    else if (effect.is(addSpan)) marks = { ...marks, spans: withSpan(marks.spans, effect.value) }
    else if (effect.is(setNode)) marks = { ...marks, node: effect.value }
    else if (effect.is(setPending)) marks = { ...marks, pending: effect.value }
  }
  return marks
}

export const marksField = StateField.define<Marks>({ create: () => ({ spans: [] }), update })

const covered = (spans: Span[]): number => spans.reduce((total, span) => total + span[1], 0)

/** Only a change that loses something stores the spans, so that typing and streaming keep the history small. */
function undoEffects({ startState, state, effects }: Transaction): StateEffect<unknown>[] {
  const before = startState.field(marksField)
  const after = state.field(marksField)
  const losesSpans = effects.some((effect) => effect.is(setSpans)) || covered(after.spans) < covered(before.spans)
  return [
    ...(losesSpans ? [setSpans.of(before.spans)] : []),
    ...(after.node === before.node ? [] : [setNode.of(before.node)]),
  ]
}

export const marks: Extension = [marksField, invertedEffects.of(undoEffects)]
