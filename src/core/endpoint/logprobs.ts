import { isUtf8 } from 'node:buffer'
import { asArray, asRecord, asString } from '../json.ts'
import { spellBytes } from '../tokens/pieces.ts'
import type { ReportedCandidate, ReportedToken } from '../tokens/reported.ts'
import { MAX_CANDIDATES } from '../tokens/surprisal.ts'

const asLogprob = (value: unknown): number => (typeof value === 'number' ? value : NaN)

/** llama.cpp cuts `token` to its valid part, so a fragment is spelled anew from `bytes`, the way DeepSeek does it. */
function listedCandidate(entry: unknown): ReportedCandidate {
  const { token, bytes, logprob } = asRecord(entry)
  const values = asArray(bytes).filter((byte) => typeof byte === 'number')
  const isWhole = values.every((byte) => byte < 0x80) || isUtf8(Uint8Array.from(values))
  return { token: isWhole ? asString(token) : spellBytes(values), logprob: asLogprob(logprob) }
}

function candidatesIn(top: unknown): ReportedCandidate[] {
  if (Array.isArray(top)) return top.map(listedCandidate)
  const map = asRecord(top)
  return Object.keys(map).map((token) => ({ token, logprob: asLogprob(map[token]) }))
}

/** No vocabulary has a longer token. */
const MAX_SPELLING = 1024

const isPlausible = ({ token }: ReportedCandidate): boolean => token.length <= MAX_SPELLING

/** The token with no more alternatives than a `TokenTable` stores, the likeliest ones. */
function bounded(token: ReportedToken): ReportedToken {
  if (token.top.length <= MAX_CANDIDATES && token.top.every(isPlausible)) return token
  const known = token.top.filter((other) => isPlausible(other) && !Number.isNaN(other.logprob))
  return { ...token, top: known.sort((a, b) => b.logprob - a.logprob).slice(0, MAX_CANDIDATES) }
}

/** Reads one stream's `logprobs`: four parallel arrays (DeepSeek, vLLM), a `content` list (llama.cpp), or null. */
export class LogprobReader {
  /** The tokens whose text llama.cpp is holding back, in case a stop string begins there. */
  #held = ''
  readonly #earlier: ReportedCandidate[] = []

  /** The tokens that are new in the chunk with this text. */
  read(logprobs: unknown, text: string): ReportedToken[] {
    const listed = this.#tokensIn(logprobs).filter(isPlausible).map(bounded)
    const tokens = this.#repeatsEarlier(listed, text) ? listed.slice(this.#earlier.length) : listed
    for (const { token, logprob } of tokens) this.#earlier.push({ token, logprob })
    return tokens
  }

  #tokensIn(logprobs: unknown): ReportedToken[] {
    const { content, tokens, token_logprobs: values, top_logprobs: tops } = asRecord(logprobs)
    if (asArray(content).length > 0) return asArray(content).map((entry) => this.#listedToken(asRecord(entry)))
    return asArray(tokens).map((token, at) => ({
      token: asString(token),
      logprob: asLogprob(asArray(values)[at]),
      top: candidatesIn(asArray(tops)[at]),
    }))
  }

  /**
   * Whether `listed` starts with all the earlier tokens, as some servers send it in each chunk or in the last. A model
   * that really repeats itself differs in that the chunk also holds the text of those tokens.
   */
  #repeatsEarlier(listed: ReportedToken[], text: string): boolean {
    const earlier = this.#earlier
    if (listed.length < Math.max(2, earlier.length)) return false
    const isSame = earlier.every(
      ({ token, logprob }, at) => token === listed[at].token && logprob === listed[at].logprob,
    )
    const added = listed.slice(earlier.length).map(({ token }) => token)
    return isSame && added.join('').length === text.length
  }

  /**
   * llama.cpp spells the sampled token as whatever text goes out with it: nothing while it holds text back, and all
   * of that text on letting it go. The true spelling is that of the alternative with the same id.
   */
  #listedToken(entry: Record<string, unknown>): ReportedToken {
    const { token: sent, logprob } = listedCandidate(entry)
    const listed = asArray(entry.top_logprobs)
    const top = listed.map(listedCandidate)
    const same = entry.id === undefined ? undefined : top[listed.findIndex((other) => asRecord(other).id === entry.id)]
    const token = same?.token ?? (sent.startsWith(this.#held) ? sent.slice(this.#held.length) : sent)
    this.#held = sent ? '' : this.#held + token
    return { token, logprob, top }
  }
}
