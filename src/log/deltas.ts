import type { Block, Deltas, SessionLog } from './model.ts'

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

/** Visits the streamed deltas in log order, empty ones included. Blocks that came whole are left out. */
export function eachDelta(log: SessionLog, visit: (block: Block, text: string, time: number) => void): void {
  const { length, times, blocks, ends } = log.deltas
  const starts = new Uint32Array(log.blocks.length)
  for (let row = 0; row < length; row++) {
    const block = log.blocks[blocks[row]]
    if (!block.whole) visit(block, block.text.slice(starts[block.number], ends[row]), times[row])
    starts[block.number] = ends[row]
  }
}
