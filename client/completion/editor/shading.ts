// Shades are CSS highlights and not elements: a browser is several times slower to type into a long line that is cut
// into spans.
import {
  type EditorState,
  type EditorView,
  type Extension,
  type PluginValue,
  StateEffect,
  ViewPlugin,
} from '../codemirror.ts'
import { SHADE_FLOORS, shadeOf } from '../probability.ts'
import { marksField } from '../workbench/marks.ts'
import type { RunStore } from '../workbench/run-store.ts'
import { type Stretch, stretchField } from './on-screen.ts'
import { type PlacedToken, tokensIn } from './tokens-in.ts'

/** Tokens have arrived for text that is in the document already. */
export const tokensArrived = StateEffect.define()

/** Shared by all editors on the page, as highlights are found by name. */
const highlights = SHADE_FLOORS.map(() => new Highlight())

function logprobOf({ table, index, swapped, from, to }: PlacedToken, state: EditorState): number {
  if (!swapped) return table.logprob(index)
  const text = state.sliceDoc(from, to)
  return table.candidates(index).find(({ token }) => token === text)?.logprob ?? NaN
}

/** Neighbours of one shade are one stretch. */
function shadedStretches(state: EditorState, runs: RunStore): (Stretch & { shade: number })[] {
  const stretches: ReturnType<typeof shadedStretches> = []
  for (const token of tokensIn(state.field(marksField).spans, state.field(stretchField), runs.tables)) {
    const shade = shadeOf(logprobOf(token, state))
    const last = stretches.at(-1)
    if (last?.shade === shade && last.to === token.from) last.to = token.to
    else if (shade !== -1) stretches.push({ from: token.from, to: token.to, shade })
  }
  return stretches
}

function rangeOf(view: EditorView, { from, to }: Stretch): StaticRange {
  const [start, end] = [view.domAtPos(from, 1), view.domAtPos(to, -1)]
  return new StaticRange({
    startContainer: start.node,
    startOffset: start.offset,
    endContainer: end.node,
    endOffset: end.offset,
  })
}

function createShader(view: EditorView, runs: RunStore): PluginValue {
  let drawn: [shade: number, range: StaticRange][] = []
  let isDue = false
  let isDestroyed = false

  function draw(): void {
    isDue = false
    for (const [shade, range] of drawn) highlights[shade].delete(range)
    const isRendered = ({ from, to }: Stretch) => view.visibleRanges.some((range) => from < range.to && to > range.from)
    const stretches = isDestroyed ? [] : shadedStretches(view.state, runs).filter(isRendered)
    drawn = stretches.map((stretch) => [stretch.shade, rangeOf(view, stretch)])
    for (const [shade, range] of drawn) highlights[shade].add(range)
    for (const [shade, highlight] of highlights.entries()) {
      if (highlight.size > 0) CSS.highlights.set(`pl-shade-${shade}`, highlight)
      else CSS.highlights.delete(`pl-shade-${shade}`)
    }
  }

  /** After CodeMirror has written its nodes, and before the browser paints them. */
  function drawSoon(): void {
    if (!isDue) queueMicrotask(draw)
    isDue = true
  }

  drawSoon()
  return {
    docViewUpdate: drawSoon,
    update({ transactions }) {
      if (transactions.some(({ docChanged, effects }) => docChanged || effects.length > 0)) drawSoon()
    },
    destroy() {
      isDestroyed = true
      drawSoon()
    },
  }
}

/** Colours the generated tokens that are on screen by their probability. */
export const shading = (runs: RunStore): Extension => ViewPlugin.define((view) => createShader(view, runs))
