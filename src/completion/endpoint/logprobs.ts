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

/** The tokens in a choice's `logprobs`: four parallel arrays (DeepSeek, vLLM), a `content` list (llama.cpp), or null. */
export function readLogprobs(logprobs: unknown): ReportedToken[] {
  const { content, tokens, token_logprobs: values, top_logprobs: tops } = asRecord(logprobs)
  if (Array.isArray(content)) {
    return content.map((entry) => ({ ...listedCandidate(entry), top: candidatesIn(asRecord(entry).top_logprobs) }))
  }
  return asArray(tokens).map((token, at) => ({
    token: asString(token),
    logprob: asLogprob(asArray(values)[at]),
    top: candidatesIn(asArray(tops)[at]),
  }))
}
