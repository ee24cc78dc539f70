import type { Reply, Token } from './types.ts'

const FILLERS = ' the, and, a, of, to, in, it, was, that, on, with, for, as, at, but, by, from, all, so, we'.split(',')

/** Gives a scripted token that has no probabilities some that depend on its spelling alone and sum to less than 1. */
function scored({ text, token = text, bytes, logprob = -0.1 - (token.length % 5) * 0.4, top }: Token, count: number) {
  const rest = 1 - Math.exp(logprob)
  const fillers = () =>
    FILLERS.filter((filler) => filler !== token).map((filler, rank): [string, number] => [
      filler,
      Math.max(-9999, Math.log(rest * 0.3 * 0.6 ** rank)),
    ])
  const all = top ?? [[token, logprob] as [string, number], ...fillers()].sort((a, b) => b[1] - a[1])
  return { token, bytes, logprob, top: all.slice(0, count) }
}

const llamaEntry = (token: string, logprob: number, bytes = [...Buffer.from(token)]) => ({ token, bytes, logprob })

/** The `logprobs` member of a chunk that carries `tokens` and starts `offset` code points into the text. */
export function logprobsOf(tokens: Token[], count: number, layout: Reply['logprobs'], offset: number): object | null {
  if (layout === null) return null
  const positions = tokens.map((token) => scored(token, count))
  if (layout === 'llama.cpp') {
    const content = positions.map(({ token, bytes, logprob, top }) => ({
      ...llamaEntry(token, logprob, bytes),
      top_logprobs: top.map((candidate) => llamaEntry(...candidate)),
    }))
    return { content }
  }
  let end = offset
  return {
    tokens: positions.map(({ token }) => token),
    token_logprobs: positions.map(({ logprob }) => logprob),
    top_logprobs: positions.map(({ token, logprob, top }) => Object.fromEntries([...top, [token, logprob]])),
    text_offset: tokens.map(({ text }) => {
      const start = end
      end += [...text].length
      return start
    }),
  }
}
