import { createHash } from 'node:crypto'

/** Visits the streamed deltas in log order, empty ones included. Blocks that came whole are left out. */
export function eachDelta(log, visit) {
  const { length, times, blocks, ends } = log.deltas
  const starts = new Uint32Array(log.blocks.length)
  for (let row = 0; row < length; row++) {
    const block = log.blocks[blocks[row]]
    if (!block.whole) visit(block, block.text.slice(starts[block.number], ends[row]), times[row])
    starts[block.number] = ends[row]
  }
}

/** Counts, hashes and end times of a log's deltas, in the shape of the reference logs' expected.json. */
export function summarize(log) {
  const kinds = { text: [], reasoning: [], 'tool-call': [] }
  const times = []
  eachDelta(log, (block, text, time) => {
    kinds[block.type].push(text)
    if (time > 0) times.push(time)
  })
  const hash = (parts) => createHash('sha256').update(parts.join('')).digest('hex')
  return {
    version: log.header.version,
    textDeltas: kinds.text.length,
    reasoningDeltas: kinds.reasoning.length,
    toolArgDeltas: kinds['tool-call'].length,
    emptyDeltas: Object.values(kinds)
      .flat()
      .filter((text) => text === '').length,
    textSha256: hash(kinds.text),
    reasoningSha256: hash(kinds.reasoning),
    toolArgSha256: hash(kinds['tool-call']),
    firstDeltaTime: times[0] ?? null,
    lastDeltaTime: times.at(-1) ?? null,
  }
}
