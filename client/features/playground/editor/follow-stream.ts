import type { Extension } from '@codemirror/state'
import { EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view'
import { marksField } from '../workbench/marks.ts'
import { visibleStretch } from './on-screen.ts'

/** A place this near to a stream's end counts as its end, because a fast stream is always a little past the screen. */
const NEAR_CHARACTERS = 400
/** After the user stops the following, scrolls are ignored for this long: one of ours may still be on its way. */
const SETTLE_MS = 300
/** CodeMirror carries out a scroll and measures what it brought within these frames, which can move the end again. */
const MEASURING_FRAMES = 4

class StreamFollower {
  readonly #view: EditorView
  readonly #destroyed = new AbortController()
  #isFollowing = true
  #end = 0
  #hasEndMoved = false
  #frame = 0
  #framesToWatch = 0
  #scrollTop = 0
  #letGoAt = 0

  constructor(view: EditorView) {
    this.#view = view
    const scroller = view.scrollDOM
    const options = { passive: true, signal: this.#destroyed.signal }
    const letGo = () => {
      this.#isFollowing = false
      this.#letGoAt = performance.now()
    }
    // The following stops at the gesture and not at its scroll event, since a token in between would scroll back.
    scroller.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && letGo(), options)
    scroller.addEventListener('touchstart', letGo, options)
    scroller.addEventListener('pointerdown', ({ target }) => target === scroller && letGo(), options)
    scroller.addEventListener('scroll', () => this.#scrolled(), options)
  }

  update({ startState, state, transactions, heightChanged }: ViewUpdate): void {
    const before = startState.field(marksField).pending
    const { pending } = state.field(marksField)
    const showsCursor = transactions.some(({ scrollIntoView }) => scrollIntoView)
    if (showsCursor && !pending) this.#isFollowing = false
    if (heightChanged && this.#frame) this.#hasEndMoved = true
    if (!pending || (pending === before && !showsCursor)) return
    this.#end = pending.at
    this.#hasEndMoved = true
    if (pending.id !== before?.id) this.#isFollowing = true
    else if (showsCursor) this.#isFollowing = Math.abs(state.selection.main.head - pending.at) < NEAR_CHARACTERS
    this.#frame ||= requestAnimationFrame(() => this.#showEnd())
  }

  destroy(): void {
    cancelAnimationFrame(this.#frame)
    this.#destroyed.abort()
  }

  #scrolled(): void {
    const { scrollTop, clientHeight } = this.#view.scrollDOM
    const movedDown = scrollTop - this.#scrollTop
    this.#scrollTop = scrollTop
    // CodeMirror shifts the text a little by itself as it measures, but never by half a screen.
    const mayHaveChanged = this.#isFollowing
      ? movedDown < -clientHeight / 2
      : movedDown > 0 && performance.now() > this.#letGoAt + SETTLE_MS
    if (!mayHaveChanged) return
    const { from, to } = visibleStretch(this.#view)
    this.#isFollowing = this.#end >= from && this.#end <= to + NEAR_CHARACTERS
  }

  #showEnd(): void {
    if (this.#isFollowing && this.#hasEndMoved) {
      const end = Math.min(this.#end, this.#view.state.doc.length)
      this.#view.dispatch({ effects: EditorView.scrollIntoView(end, { yMargin: 24 }) })
      this.#framesToWatch = MEASURING_FRAMES
    }
    this.#hasEndMoved = false
    this.#frame = this.#framesToWatch-- > 0 ? requestAnimationFrame(() => this.#showEnd()) : 0
  }
}

/** Keeps the end of an arriving sample in view, unless the user has scrolled away or is typing elsewhere. */
export const followStream: Extension = ViewPlugin.fromClass(StreamFollower)
