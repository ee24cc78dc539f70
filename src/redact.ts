import { isSecretValue } from './redact/labels.ts'
import { RULES } from './redact/rules.ts'
import { REDACTED_SECRET, type Span } from './redact/values.ts'

export { REDACTED_SECRET }

/** A label at the very end of one secret can introduce the next, so a rule resumes this far before that end. */
const OVERLAP = 48
const SHORTEST_MATCH = 6

/** Where `text` holds secrets, sorted and disjoint. No span splits a JSON escape or crosses the end of a JSON string. */
export function findSecrets(text: string): Span[] {
  if (text.length < SHORTEST_MATCH) return []
  const spans: Span[] = []
  for (const { pattern, locate } of RULES) {
    pattern.lastIndex = 0
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const span = locate(text, match)
      if (!span) continue
      spans.push(span)
      pattern.lastIndex = Math.max(pattern.lastIndex, span.to - OVERLAP)
    }
  }
  return merge(spans)
}

/** `text` with each secret replaced by `REDACTED_SECRET`, in linear time. JSON stays valid. */
export function redact(text: string): string {
  let masked = ''
  let position = 0
  for (const { from, to } of findSecrets(text)) {
    const quote = missingQuote(text, from)
    masked += text.slice(position, from) + quote + REDACTED_SECRET + quote
    position = to
  }
  return masked + text.slice(position)
}

/** A copy of a JSON value with every string masked, and every string or number that its key marks as a secret. */
export function redactJson<Value>(value: Value): Value {
  return redactMember('', value) as Value
}

function redactMember(key: string, value: unknown): unknown {
  if (typeof value === 'string') return isSecretValue(key, value) ? REDACTED_SECRET : redact(value)
  if (typeof value === 'number') return isSecretValue(key, value) ? REDACTED_SECRET : value
  if (Array.isArray(value)) return value.map((item) => redactMember(key, item))
  if (value === null || typeof value !== 'object') return value
  // An object does not pass its key on, so the schema of a parameter called `password` keeps its type and description.
  const label = 'name' in value && typeof value.name === 'string' ? value.name : key
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [
      redact(name),
      redactMember(name === 'value' ? label : name, member),
    ]),
  )
}

function merge(spans: Span[]): Span[] {
  const merged: Span[] = []
  for (const span of spans.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1)
    if (last && span.from <= last.to) last.to = Math.max(last.to, span.to)
    else merged.push({ from: span.from, to: span.to })
  }
  return merged
}

const AFTER_JSON_KEY = /(?<=[\w\u4e00-\u9fff](\\{0,7}")[ \t]{0,8}:[ \t]{0,32})[-\d]/y

/** The quote that the mask needs in order to stand where JSON had a number, escaped as deeply as the key's. */
function missingQuote(text: string, from: number): string {
  AFTER_JSON_KEY.lastIndex = from
  return AFTER_JSON_KEY.exec(text)?.[1] ?? ''
}
