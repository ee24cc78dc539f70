import { completionBody } from '../../../src/core/endpoint/body.ts'
import { streamCompletion } from '../../../src/core/endpoint/stream.ts'
import { TokenTable } from '../../../src/core/tokens/table.ts'

export const PARAMS = { model: 'deepseek-flash', prompt: 'Once upon a time', maxTokens: 16, stops: [], candidates: 3 }

export const targetAt = (baseUrl, rest = {}) => ({ baseUrl, userAgent: 'tests', stallMs: 60_000, ...rest })

/** Streams one run into `table`, which keeps the text so far if the run throws. */
export async function complete(target, params = {}, table = new TokenTable()) {
  const body = completionBody({ ...PARAMS, ...params })
  let chunks = 0
  let end
  for await (const event of streamCompletion(target, body, new AbortController().signal)) {
    if (event.kind === 'end') end = event
    else {
      table.append(event.text, event.tokens)
      chunks++
    }
  }
  return { table, chunks, end }
}

export const indices = (table) => [...Array(table.count).keys()]

/** The text that each token owns. */
export const piecesOf = (table) => indices(table).map((index) => table.text.slice(table.start(index), table.end(index)))

/** All that a table tells. */
export const contentsOf = (table) => ({
  text: table.text,
  tokens: indices(table).map((index) => [table.start(index), table.end(index), table.candidates(index)]),
})
