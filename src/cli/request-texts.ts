import type { Attempt } from '../core/log/index.ts'
import { completionOf } from '../core/request/completion.ts'
import { findParting, type RequestDifference } from '../core/request/difference.ts'
import { neutralRequest } from '../core/request/neutral.ts'
import { completionParts, type Meaning, partsOf, wholeText } from '../core/request/parts.ts'
import type { Pair } from '../core/timeline/parting.ts'

function meaningOf(attempt: Attempt): Meaning {
  const completion = completionOf(attempt, undefined)
  return completion ? completionParts(completion) : { parts: partsOf(neutralRequest(attempt)), settings: {} }
}

/** The two texts in which requests differ, whole and unmasked, and every other text of those requests. */
export function requestTexts(attempts: Attempt[], request: RequestDifference): { pair: Pair<string>; all: string[] } {
  const [first, second] = attempts.map(meaningOf)
  const all = [...first.parts, ...second.parts].map(wholeText)
  if (request.section === 'settings') return { pair: [request.a, request.b], all }
  const { before, after } = findParting(first, second) ?? {}
  const [a, b] = [before, after].map((part) => (part?.section === request.section ? wholeText(part) : ''))
  return { pair: [a, b], all }
}
