// The stretch of the document that is on screen. CodeMirror's own ranges can cover all of one very long line.
import { type Extension, StateEffect, StateField } from '@codemirror/state'
import { type EditorView, ViewPlugin } from '@codemirror/view'

export interface Stretch {
  from: number
  to: number
}

/** Decorated beyond each edge, in characters, so that a small scroll needs no new decorations. */
const MARGIN = 300

const setStretch = StateEffect.define<Stretch>({
  map: ({ from, to }, changes) => ({ from: changes.mapPos(from, -1), to: changes.mapPos(to, 1) }),
})

export const stretchField = StateField.define<Stretch>({
  create: () => ({ from: 0, to: 0 }),
  update(stretch, { changes, docChanged, effects }) {
    const set = effects.findLast((effect) => effect.is(setStretch))
    if (set || !docChanged) return set?.value ?? stretch
    const from = changes.mapPos(stretch.from, -1)
    // A large paste must not grow it past the screen before the next measurement.
    return { from, to: Math.min(changes.mapPos(stretch.to, 1), from + stretch.to - stretch.from + MARGIN) }
  },
})

export function visibleStretch(view: EditorView): Stretch {
  const { top, bottom } = view.scrollDOM.getBoundingClientRect()
  const { left, right } = view.contentDOM.getBoundingClientRect()
  return {
    from: view.posAtCoords({ x: left + 1, y: top + 1 }, false),
    to: view.posAtCoords({ x: right - 1, y: bottom - 1 }, false),
  }
}

const measurer = ViewPlugin.define(
  (view) => {
    let frame = 0
    function measure(): void {
      frame = 0
      const visible = visibleStretch(view)
      const { from, to } = view.state.field(stretchField)
      const fits = from <= visible.from && to >= visible.to && to - from <= visible.to - visible.from + 4 * MARGIN
      if (fits) return
      const stretch = {
        from: Math.max(0, visible.from - MARGIN),
        to: Math.min(view.state.doc.length, visible.to + MARGIN),
      }
      view.dispatch({ effects: setStretch.of(stretch) })
    }
    const schedule = () => void (frame ||= requestAnimationFrame(measure))
    schedule()
    return {
      schedule,
      update: ({ geometryChanged, viewportChanged }) => void ((geometryChanged || viewportChanged) && schedule()),
      destroy: () => cancelAnimationFrame(frame),
    }
  },
  {
    eventObservers: {
      scroll() {
        this.schedule()
      },
    },
  },
)

export const onScreen: Extension = [stretchField, measurer]
