import type { SessionLog } from '../log/index.ts'
import { attemptBefore, describeMissing, findAttempt, nextAttempt, type Position } from './attempts.ts'
import { isCompletionRoute } from './completion.ts'
import type { Template } from './gemini/prompt.ts'
import type { Layout } from './layouts/proven.ts'
import { layoutsOf, rebuildRequest, type RebuiltRequest, usedLayout } from './rebuild.ts'

export interface RequestChoice extends Position {
  next?: boolean
  as?: Layout
}

export interface Selection {
  /** The request that was chosen. */
  rebuilt: RebuiltRequest
  layout: Layout
  /** The request that was sent before it, rebuilt on first use. */
  previous(): RebuiltRequest | undefined
}

/** A choice that names no request. `missing` if it is well formed, but the log has no such request. */
export class ChoiceError extends Error {
  readonly kind: 'invalid' | 'missing'

  constructor(kind: ChoiceError['kind'], message: string) {
    super(message)
    this.kind = kind
  }
}

const badChoice = (message: string) => new ChoiceError('invalid', message)

/** The request that a user asked for. Throws a `ChoiceError` whose message is fit to show. */
export function select(log: SessionLog, choice: RequestChoice, template: Template | undefined): Selection {
  if (choice.step !== undefined && choice.turn === undefined) throw badChoice('A step needs its turn.')
  if (choice.attempt !== undefined && choice.step === undefined) throw badChoice('An attempt needs its turn and step.')
  if (choice.next && choice.turn !== undefined) throw badChoice('The next request has no turn yet.')
  const attempt = choice.next ? nextAttempt(log) : findAttempt(log, choice)
  if (!attempt) throw new ChoiceError('missing', describeMissing(log, choice))

  const rebuilt = rebuildRequest(log, attempt, template)
  const layout = choice.as ?? usedLayout(rebuilt).layout
  if (!layoutsOf(rebuilt).includes(layout)) {
    throw badChoice('Only a request that Playground Mode or Gemini Mode has made has a completion body.')
  }
  // In Playground and Gemini Mode the next request is still a list of messages, so it cannot be compared with a raw
  // prompt.
  const before = rebuilt.isNext && isCompletionRoute(attempt) ? undefined : attemptBefore(log, attempt)
  let previous: RebuiltRequest | undefined
  return { rebuilt, layout, previous: () => before && (previous ??= rebuildRequest(log, before, template)) }
}
