import { TokenTable } from '../../../src/core/tokens/table.ts'

export const reported = (token, logprob = -1, top = []) => ({
  token,
  logprob,
  top: top.map(([other, value]) => ({ token: other, logprob: value })),
})

/** A table of chunks, each `[text, ...tokens]`. A token may be just its spelling. */
export function tableOf(...chunks) {
  const table = new TokenTable()
  for (const [text, ...tokens] of chunks) {
    table.append(
      text,
      tokens.map((token) => (typeof token === 'string' ? reported(token) : token)),
    )
  }
  return table
}
