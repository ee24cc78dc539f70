import type { Template } from './gemini/prompt.ts'
import { RouteError } from '../../wire/route.ts'
import type { SessionLog } from '../log/index.ts'
import { attemptBefore, describeMissing, findAttempt, nextAttempt, type Position } from './attempts.ts'
import { isCompletionRoute } from './completion.ts'
import { type RebuiltRequest, layoutsOf, rebuildRequest, usedLayout } from './rebuild.ts'
import type { Layout } from '../../features/preview/routes.ts'

export interface RequestChoice extends Position {
  next?: boolean
  as?: Layout
}

export interface Selection {
  frame: RebuiltRequest
  layout: Layout
  /** The request that was sent before it, rebuilt on first use. */
  previous(): RebuiltRequest | undefined
}

const badChoice = (message: string) => new RouteError(400, 'bad-request', message)

/** The request that a user asked for. Throws a `RouteError` whose message is fit to show. */
export function select(log: SessionLog, choice: RequestChoice, template: Template | undefined): Selection {
  if (choice.step !== undefined && choice.turn === undefined) throw badChoice('A step needs its turn.')
  if (choice.attempt !== undefined && choice.step === undefined) throw badChoice('An attempt needs its turn and step.')
  if (choice.next && choice.turn !== undefined) throw badChoice('The next request has no turn yet.')
  const attempt = choice.next ? nextAttempt(log) : findAttempt(log, choice)
  if (!attempt) throw new RouteError(404, 'unknown-request', describeMissing(log, choice))

  const frame = rebuildRequest(log, attempt, template)
  const layout = choice.as ?? usedLayout(frame).layout
  if (!layoutsOf(frame).includes(layout)) {
    throw badChoice('Only a request that Playground Mode or Gemini Mode has made has a completion body.')
  }
  // A history that is yet to become a raw prompt cannot be compared with one.
  const before = frame.isNext && isCompletionRoute(attempt) ? undefined : attemptBefore(log, attempt)
  let previous: RebuiltRequest | undefined
  return { frame, layout, previous: () => before && (previous ??= rebuildRequest(log, before, template)) }
}
