import { check, type LogEvent } from './events.ts'
import type { Attempt, MessageEntry, SurfaceCut } from './model.ts'

/** The messages that the model saw in this attempt, in order. */
export function surfaceBefore(attempt: Attempt): MessageEntry[] {
  return attempt.surface.nodes.slice(0, attempt.surface.length)
}

/**
 * The surface: the messages that the model is sent, in order. `cut` gives a snapshot without copying. The list is
 * copied only when a message in it is about to be replaced, so a snapshot never changes.
 */
export class Surface {
  nodes: MessageEntry[] = []
  #shared = false

  cut(): SurfaceCut {
    this.#shared = true
    return { nodes: this.nodes, length: this.nodes.length }
  }

  add(entry: MessageEntry, operation: LogEvent['surfaceOp']): void {
    if (typeof operation !== 'object') {
      this.nodes.push(entry)
      return
    }
    const first = this.#position(operation.startSeq ?? operation.start)
    const last = this.#position(operation.endSeq ?? operation.end)
    check(first >= 0 && last >= first, 'it replaces messages that are not there')
    this.#own().splice(first, last - first + 1, entry)
  }

  offloadImages(seq: number, imageIndexes: number[]): void {
    const position = this.#position(seq)
    if (position < 0) return
    const node = this.nodes[position]
    this.#own()[position] = { ...node, offloadedImages: [...(node.offloadedImages ?? []), ...imageIndexes] }
  }

  #position(seq: number | undefined): number {
    return this.nodes.findLastIndex((node) => node.seq === seq)
  }

  #own(): MessageEntry[] {
    if (this.#shared) this.nodes = this.nodes.slice()
    this.#shared = false
    return this.nodes
  }
}
