import type { Reply, Token } from './types.ts'

const FILLERS = ' the, and, a, of, to, in, it, was, that, on, with, for, as, at, but, by, from, all, so, we'.split(',')

/** Gives a scripted token that has no probabilities some that depend on its spelling alone and sum to less than 1. */
function scored({ text, token = text, logprob = -0.1 - (token.length % 5) * 0.4, top }: Token, count: number) {
  const rest = 1 - Math.exp(logprob)
  const fillers = () =>
    FILLERS.filter((filler) => filler !== token).map((filler, rank): [string, number] => [
      filler,
      Math.max(-9999, Math.log(rest * 0.3 * 0.6 ** rank)),
    ])
  const all = top ?? [[token, logprob] as [string, number], ...fillers()].sort((a, b) => b[1] - a[1])
  return { token, logprob, top: all.slice(0, count) }
}

const llamaEntry = (id: number, token: string, logprob: number, bytes = [...Buffer.from(token)]) => ({
  id,
  token,
  bytes,
  logprob,
})

/** llama.cpp spells a token as the text that goes out with it, and leaves out fragments that finish no character. */
function llamaContent(tokens: Token[], count: number): object[] {
  const reported = tokens.filter(({ text, bytes }) => text || !bytes?.length)
  return reported.map((sampled) => {
    const { token, logprob, top } = scored(sampled, count)
    const alternatives = top.map((other, rank) =>
      other[0] === token ? llamaEntry(0, ...other, sampled.bytes) : llamaEntry(rank + 1, ...other),
    )
    return { ...llamaEntry(0, sampled.text, logprob), top_logprobs: alternatives }
  })
}

/** The `logprobs` member of a chunk that carries `tokens` and starts `offset` code points into the text. */
export function logprobsOf(tokens: Token[], count: number, layout: Reply['logprobs'], offset: number): object | null {
  if (layout === null) return null
  if (layout === 'llama.cpp') return { content: llamaContent(tokens, count) }
  const positions = tokens.map((token) => scored(token, count))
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
