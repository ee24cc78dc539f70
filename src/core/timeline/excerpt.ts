// Excerpts for a comparison. Secrets are found in whole texts before any cut, as half a secret is not recognised.
import { maskerOf, REDACTED_SECRET } from '../redact/index.ts'
import { commonPrefixLength, splitsPair } from '../text.ts'
import type { Pair } from './parting.ts'

interface Span {
  from: number
  to: number
}

export type MaskedExcerpt = { text: string; isSecret: boolean }[]

/** Where a text holds secrets, in order of their starts. Spans may overlap. */
export type Secrets = (text: string) => Span[]

/** A text must end in this many of a secret's first characters to be masked. Fewer would match many ordinary texts. */
const SHORTEST_START = 4
const REST_OF_WORD = /[^\s"'`]*/y

/** The text from `from` up to `to`, in whole characters. A secret that reaches into that stretch is one whole piece. */
export function maskedExcerpt(text: string, from: number, to: number, secrets: Secrets): MaskedExcerpt {
  const [start, end] = [from, Math.min(to, text.length)].map((at) => (splitsPair(text, at) ? at - 1 : at))
  const pieces: MaskedExcerpt = []
  let at = start
  for (const span of secrets(text)) {
    if (span.to <= at || span.from >= end) continue
    const last = pieces.at(-1)
    if (last?.isSecret && span.from <= at) last.text += text.slice(at, span.to)
    else {
      if (span.from > at) pieces.push({ text: text.slice(at, span.from), isSecret: false })
      pieces.push({ text: text.slice(span.from, span.to), isSecret: true })
    }
    at = span.to
  }
  return at < end ? [...pieces, { text: text.slice(at, end), isSecret: false }] : pieces
}

export const excerptText = (excerpt: MaskedExcerpt): string =>
  excerpt.map(({ text, isSecret }) => (isSecret ? REDACTED_SECRET : text)).join('')

/**
 * What `text` shares of the secrets in `other`. A run that was stopped inside a key holds too little of it to be
 * recognised, but up to where the two texts part it is the same key.
 */
function sharedSecrets(text: string, other: string, spans: Span[]): Span[] {
  const shared = commonPrefixLength(text, other)
  REST_OF_WORD.lastIndex = shared
  const wordEnd = shared + (REST_OF_WORD.exec(text)?.[0].length ?? 0)
  return spans.filter(({ from }) => from < shared).map(({ from, to }) => ({ from, to: to <= shared ? to : wordEnd }))
}

/**
 * Where `text` ends in the first part of a `known` secret, as it does when its run was stopped in the middle of one.
 */
function brokenOff(text: string, known: ReadonlySet<string>): Span[] {
  return [...known].flatMap((secret) => {
    if (secret.length < SHORTEST_START) return []
    const start = secret.slice(0, SHORTEST_START)
    let from = text.indexOf(start, text.length - secret.length)
    while (from >= 0 && !secret.startsWith(text.slice(from))) from = text.indexOf(start, from + 1)
    return from < 0 ? [] : { from, to: text.length }
  })
}

/**
 * The secrets in pairs of texts that are about to be compared. They are searched as one document with `context`, the
 * rest of both runs, because a value that is called a password in one place can stand bare in another.
 */
export function secretsIn(pairs: Pair<string>[], context: Iterable<string>): Secrets {
  const texts = pairs.flat()
  const masker = maskerOf([...texts, ...context])
  const found = new Map(texts.map((text) => [text, [...masker.find(text), ...brokenOff(text, masker.secrets)]]))
  for (const [text, other] of pairs.flatMap((pair) => [pair, pair.toReversed()])) {
    found.set(text, [...found.get(text)!, ...sharedSecrets(text, other, found.get(other)!)])
  }
  return (text) => found.get(text)?.toSorted((a, b) => a.from - b.from) ?? masker.find(text)
}
