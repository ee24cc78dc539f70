import type { Deltas } from './model.ts'

export function createDeltas(): Deltas {
  return { length: 0, times: new Float64Array(0), blocks: new Uint32Array(0), ends: new Uint32Array(0) }
}

/** Makes room for `count` more rows. The columns may be replaced, so keep no reference to one across a change. */
export function reserve(deltas: Deltas, count: number): void {
  const needed = deltas.length + count
  if (needed <= deltas.times.length) return
  const capacity = Math.max(needed, deltas.times.length * 2, 256)
  const { times, blocks, ends } = deltas
  deltas.times = new Float64Array(capacity)
  deltas.blocks = new Uint32Array(capacity)
  deltas.ends = new Uint32Array(capacity)
  deltas.times.set(times)
  deltas.blocks.set(blocks)
  deltas.ends.set(ends)
}
