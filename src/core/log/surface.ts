import { check, type LogEvent } from './events.ts'
import type { Attempt, MessageEntry, SurfaceCut } from './model.ts'

/** The messages that the model saw in this attempt, in order. */
export function surfaceBefore(attempt: Attempt): MessageEntry[] {
  return attempt.surface.nodes.slice(0, attempt.surface.length)
}

/** The ordered messages that the model sees. A cut costs nothing, and later changes never alter it. */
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
