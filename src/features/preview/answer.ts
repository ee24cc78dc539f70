// What came of a request, as rows: the attempt's output, and the results of its tool calls.
import type { Attempt, Block, ContentBlock, SessionLog } from '../../core/log/index.ts'
import { type Part, partsOf } from '../../core/request/parts.ts'
import { resultsOf } from './listing.ts'

const SHOWN_TYPES = new Set(['reasoning', 'text', 'tool-call'])

/** The blocks of an attempt that are shown. They are the first rows of its answer, in this order. */
export const answerBlocks = ({ blocks }: Attempt): Block[] => blocks.filter(({ type }) => SHOWN_TYPES.has(type))

const contentOf = ({ type, text, name, callId }: Block): ContentBlock =>
  type === 'tool-call' ? { type, id: callId, name, arguments: text } : { type, text }

/** It is made from the stream, and not from the final message, so a failed attempt shows what it had written. */
export function answerParts(log: SessionLog, attempt: Attempt): Part[] {
  const content = answerBlocks(attempt).map(contentOf)
  if (content.length === 0) return []
  const messages = [{ role: 'assistant', content, source: { kind: 'model' } }, ...resultsOf(log, attempt)]
  return partsOf({ config: {}, system: '', tools: [], messages })
}
