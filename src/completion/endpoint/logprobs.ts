import { isUtf8 } from 'node:buffer'
import type { ReportedCandidate, ReportedToken } from '../tokens/reported.ts'
import { asArray, asRecord, asString } from './json.ts'

const asLogprob = (value: unknown): number => (typeof value === 'number' ? value : NaN)

const spellByte = (byte: number): string => (byte < 0x80 ? String.fromCharCode(byte) : `\\x${byte.toString(16)}`)

/** llama.cpp cuts `token` to its valid part, so a fragment is spelled anew from `bytes`, the way DeepSeek does it. */
function listedCandidate(entry: unknown): ReportedCandidate {
  const { token, bytes, logprob } = asRecord(entry)
  const values = asArray(bytes).filter((byte) => typeof byte === 'number')
  const isWhole = values.every((byte) => byte < 0x80) || isUtf8(Uint8Array.from(values))
  return { token: isWhole ? asString(token) : values.map(spellByte).join(''), logprob: asLogprob(logprob) }
}

function candidatesIn(top: unknown): ReportedCandidate[] {
  if (Array.isArray(top)) return top.map(listedCandidate)
  const map = asRecord(top)
  return Object.keys(map).map((token) => ({ token, logprob: asLogprob(map[token]) }))
}

/** Reads one stream's `logprobs`: four parallel arrays (DeepSeek, vLLM), a `content` list (llama.cpp), or null. */
export class LogprobReader {
  /** The tokens whose text llama.cpp is holding back, in case a stop string begins there. */
  #held = ''

  read(logprobs: unknown): ReportedToken[] {
    const { content, tokens, token_logprobs: values, top_logprobs: tops } = asRecord(logprobs)
    if (Array.isArray(content)) return content.map((entry) => this.#listedToken(asRecord(entry)))
    return asArray(tokens).map((token, at) => ({
      token: asString(token),
      logprob: asLogprob(asArray(values)[at]),
      top: candidatesIn(asArray(tops)[at]),
    }))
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
