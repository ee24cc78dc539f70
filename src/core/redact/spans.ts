export const REDACTED_SECRET = '[REDACTED_SECRET]'

/**
 * Only this much of a value is read to judge it. Its end is sought once it is known to be a secret, which keeps the
 * time linear.
 */
export const JUDGED_LENGTH = 80

export interface SecretSpan {
  from: number
  to: number
}

/** One way to find secrets in plain text. */
export interface Rule {
  /** Compiled on first use, with no flag but `i`. It is quickest if every match begins with two literal characters. */
  pattern: Pick<RegExp, 'source' | 'flags'>
  /** The secrets that a match is or introduces, in order. The rule goes on from `search.lastIndex`, which this may move. */
  locate(text: string, match: RegExpExecArray, search: { lastIndex: number }): SecretSpan | SecretSpan[] | undefined
}

export const endOf = (match: RegExpExecArray): number => match.index + match[0].length

export const anyOf = (...patterns: RegExp[]): string => `(?:${patterns.map(({ source }) => source).join('|')})`

/** Alternatives for a pattern, from a list with white space between them. */
export const oneOf = (list: string): string => `(?:${list.trim().split(/\s+/).join('|')})`

export function matchesAt(stickyPattern: RegExp, text: string, position: number): boolean {
  stickyPattern.lastIndex = position
  return stickyPattern.test(text)
}

/** `spans` in order, with those that touch joined into one. Sorts its argument. */
export function merge(spans: SecretSpan[]): SecretSpan[] {
  if (spans.every((span, at) => at === 0 || spans[at - 1].to < span.from)) return spans
  const merged: SecretSpan[] = []
  for (const span of spans.sort((a, b) => a.from - b.from)) {
    const last = merged.at(-1)
    if (!last || span.from > last.to) merged.push(span)
    else if (span.to > last.to) merged[merged.length - 1] = { from: last.from, to: span.to }
  }
  return merged
}
