import { SHADE_FLOORS, shadeOf } from '../probability.ts'
import { marksField } from '../workbench/marks.ts'
import type { RunStore } from '../workbench/run-store.ts'
import {
  Decoration,
  type DecorationSet,
  type EditorState,
  type Extension,
  RangeSetBuilder,
  StateEffect,
  ViewPlugin,
} from '../codemirror.ts'
import { stretchField } from './on-screen.ts'
import { type PlacedToken, tokensIn } from './tokens-in.ts'

/** Tokens have arrived for text that is in the document already. */
export const tokensArrived = StateEffect.define()

const SHADES = SHADE_FLOORS.map((_, shade) => Decoration.mark({ class: `pl-shade-${shade}` }))

function logprobOf({ table, index, swapped, from, to }: PlacedToken, state: EditorState): number {
  if (!swapped) return table.logprob(index)
  const text = state.sliceDoc(from, to)
  return table.candidates(index).find(({ token }) => token === text)?.logprob ?? NaN
}

/** Neighbours of one shade share an element. */
function shade(state: EditorState, runs: RunStore): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>()
  let open = { from: 0, to: 0, shade: -1 }
  const close = () => open.shade !== -1 && builder.add(open.from, open.to, SHADES[open.shade])
  for (const token of tokensIn(state.field(marksField).spans, state.field(stretchField), runs.tables)) {
    const shade = shadeOf(logprobOf(token, state))
    if (shade === open.shade && token.from === open.to) open.to = token.to
    else {
      close()
      open = { from: token.from, to: token.to, shade }
    }
  }
  close()
  return builder.finish()
}

/** Colours the generated tokens that are on screen by their probability. */
export const shading = (runs: RunStore): Extension =>
  ViewPlugin.define(
    (view) => ({
      decorations: shade(view.state, runs),
      update({ state, docChanged, transactions }) {
        if (docChanged || transactions.some(({ effects }) => effects.length > 0)) this.decorations = shade(state, runs)
      },
    }),
    { decorations: ({ decorations }) => decorations },
  )
