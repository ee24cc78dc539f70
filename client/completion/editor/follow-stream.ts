import type { Extension } from '@codemirror/state'
import { EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view'
import { marksField } from '../workbench/marks.ts'
import { visibleStretch } from './on-screen.ts'

/** Scrolling that comes this soon after the user's wheel, touch or scrollbar press is theirs, and not ours. */
const GESTURE_MS = 400
/** A fast stream is always a little past the edge, so this near counts as at its end. */
const NEAR_CHARACTERS = 400

class StreamFollower {
  readonly #view: EditorView
  #isFollowing = true
  #end = 0
  #frame = 0
  #scrollTop = 0
  #gestureUntil = 0

  constructor(view: EditorView) {
    this.#view = view
  }

  update({ startState, state, transactions }: ViewUpdate): void {
    const before = startState.field(marksField).pending
    const { pending } = state.field(marksField)
    if (!pending || (pending === before && !transactions.some(({ scrollIntoView }) => scrollIntoView))) return
    this.#end = pending.at
    if (pending.id !== before?.id) this.#isFollowing = true
    else if (transactions.some(({ scrollIntoView }) => scrollIntoView))
      this.#isFollowing = this.#isNear(state.selection.main.head)
    this.#frame ||= requestAnimationFrame(() => this.#showEnd())
  }

  gesture(): void {
    this.#gestureUntil = performance.now() + GESTURE_MS
  }

  scrolled(): void {
    const { scrollTop, clientHeight } = this.#view.scrollDOM
    const movedUp = this.#scrollTop - scrollTop
    this.#scrollTop = scrollTop
    const isUsers = performance.now() < this.#gestureUntil
    // CodeMirror shifts the text a little by itself as it measures, but never by half a screen.
    if (movedUp > (isUsers ? 0 : clientHeight / 2) && !this.#showsEnd(0)) this.#isFollowing = false
    else if (isUsers) this.#isFollowing = movedUp < 0 && this.#showsEnd(NEAR_CHARACTERS)
  }

  destroy(): void {
    cancelAnimationFrame(this.#frame)
  }

  #isNear(position: number): boolean {
    return Math.abs(position - this.#end) < NEAR_CHARACTERS
  }

  #showsEnd(tolerance: number): boolean {
    const { from, to } = visibleStretch(this.#view)
    return this.#end >= from && this.#end <= to + tolerance
  }

  #showEnd(): void {
    this.#frame = 0
    const end = Math.min(this.#end, this.#view.state.doc.length)
    if (this.#isFollowing) this.#view.dispatch({ effects: EditorView.scrollIntoView(end, { yMargin: 24 }) })
  }
}

/** Keeps the end of an arriving sample in view, unless the user has scrolled away or is typing elsewhere. */
export const followStream: Extension = ViewPlugin.fromClass(StreamFollower, {
  eventObservers: {
    wheel() {
      this.gesture()
    },
    touchmove() {
      this.gesture()
    },
    scroll() {
      this.scrolled()
    },
  },
})
