// Shades are CSS highlights and not elements: a browser is several times slower to type into a long line that is cut
// into spans.
import { type EditorState, type Extension, StateEffect } from '@codemirror/state'
import { type EditorView, type PluginValue, ViewPlugin } from '@codemirror/view'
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

/** The tokens on screen, with neighbours of the same shade joined into one stretch. */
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

interface Point {
  node: Node
  offset: number
}

/** `domAtPos` for positions in rising order. It asks CodeMirror once for each text node, and counts within it. */
function locator(view: EditorView): (position: number, side: 1 | -1) => Point {
  let text: (Stretch & { node: Text }) | undefined
  return (position, side) => {
    if (text && position > text.from && position < text.to) return { node: text.node, offset: position - text.from }
    const { node, offset } = view.domAtPos(position, side)
    if (node instanceof Text) text = { node, from: position - offset, to: position - offset + node.length }
    return { node, offset }
  }
}

interface Drawn {
  shade: number
  start: Point
  end: Point
  range: StaticRange
}

const isSamePoint = (a: Point, b: Point): boolean => a.node === b.node && a.offset === b.offset

/** Reuses a range that has not moved. A keystroke moves none before it, and a screen of Chinese has over a thousand. */
function redraw(old: Drawn | undefined, shade: number, start: Point, end: Point): Drawn {
  if (old?.shade === shade && isSamePoint(old.start, start) && isSamePoint(old.end, end)) return old
  if (old) erase(old)
  const range = new StaticRange({
    startContainer: start.node,
    startOffset: start.offset,
    endContainer: end.node,
    endOffset: end.offset,
  })
  highlights[shade].add(range)
  return { shade, start, end, range }
}

const erase = ({ shade, range }: Drawn): void => void highlights[shade].delete(range)

function createShader(view: EditorView, runs: RunStore): PluginValue {
  let drawn: Drawn[] = []
  let isDue = false
  let isDestroyed = false

  function draw(): void {
    isDue = false
    const isRendered = ({ from, to }: Stretch) => view.visibleRanges.some((range) => from < range.to && to > range.from)
    const stretches = isDestroyed ? [] : shadedStretches(view.state, runs).filter(isRendered)
    const pointAt = locator(view)
    drawn.slice(stretches.length).forEach(erase)
    drawn = stretches.map(({ shade, from, to }, at) => redraw(drawn[at], shade, pointAt(from, 1), pointAt(to, -1)))
    for (const [shade, highlight] of highlights.entries()) {
      if (highlight.size > 0) CSS.highlights.set(`pl-shade-${shade}`, highlight)
      else CSS.highlights.delete(`pl-shade-${shade}`)
    }
  }

  /** Draws after CodeMirror has written its nodes, and before the browser paints them. */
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
