import { createHash } from 'node:crypto'
import { eachDelta } from '../../src/log/index.ts'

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
