// Why two runs differ, for the page and the CLI alike. A cause is named only where the logs show it.
import type { Cause, RequestDifference } from '../request/difference.ts'
import type { Difference } from './compare.ts'
import type { Ending } from './endings.ts'
import type { Pair } from './parting.ts'

type Unusual = Exclude<Ending, 'normal'>

export interface Explanation {
  cause: Unusual | 'request' | 'sampling' | 'input' | 'unknown'
  /** For each run: the unusual ending that caused the difference, or because of which no cause can be named. */
  endings: Pair<Ending | null>
  /** Where the requests first differ. */
  request?: RequestDifference
  /** A log gives only part of its request. */
  isPartial?: boolean
}

type Key =
  | `ending.${Unusual}`
  | 'and'
  | 'unknown'
  | 'because'
  | 'unexplained'
  | 'sampling'
  | 'causeUnknown'
  | 'causeUnseen'
export type CauseWording = (key: Key, values?: Record<string, string>) => string

export const SIDES = ['A', 'B']

const isUnusual = (ending: Ending | null): ending is Unusual => ending !== null && ending !== 'normal'

/**
 * Names the cause of a difference. `requests` is the result of `causeOfParting` for the two attempts in which the runs
 * part. Leave it out if there are none, or their requests are not at hand.
 */
export function explain({ endings, calls: attempts, inInput }: Difference, requests?: Cause): Explanation {
  const ending = endings.find(isUnusual)
  // An unusual ending is the cause. Of the differences between the requests, only a setting such as the token limit can
  // have led to it, so no other is reported.
  const setting = requests?.request?.section === 'settings' ? requests.request : undefined
  if (ending) return { cause: ending, endings, request: setting }
  if (!attempts || !requests) return { cause: inInput ? 'input' : 'unknown', endings }
  if (requests.request) return { cause: 'request', endings, request: requests.request }
  const [a, b] = attempts
  if (!a.ending || !b.ending) {
    const request = { section: 'settings', name: 'samples', a: String(a.samples), b: String(b.samples) } as const
    return { cause: 'request', endings, request }
  }
  const unusual = attempts.map((attempt) => (isUnusual(attempt.ending) ? attempt.ending : null)) as Pair<Ending | null>
  if (unusual.some(Boolean)) return { cause: 'unknown', endings: unusual }
  return { cause: requests.cause, endings, isPartial: requests.cause === 'unknown' }
}

/** Such as "A was stopped, and B failed". */
export function endingsText(endings: Pair<Ending | null>, t: CauseWording): string {
  const [a, b] = endings.flatMap((ending, which) =>
    isUnusual(ending) ? t(`ending.${ending}`, { side: SIDES[which] }) : [],
  )
  return b ? t('and', { a, b }) : (a ?? '')
}

/** The sentence that states the cause. Empty if the cause is a different input or request, which is shown by itself. */
export function causeText({ cause, endings, isPartial }: Explanation, t: CauseWording): string {
  if (cause === 'input' || cause === 'request') return ''
  if (cause === 'sampling') return t('sampling')
  const facts = endingsText(endings, t)
  if (cause !== 'unknown') return t('because', { facts })
  return facts ? t('unexplained', { facts }) : t(isPartial ? 'causeUnknown' : 'causeUnseen')
}
