// How much of one request a prefix cache could serve from the one before it.
import type { Attempt, SessionLog } from '../log/index.ts'
import type { AttemptNumbers } from './attempts.ts'
import { addsOneRound, isCompletionRoute } from './completion.ts'
import { findParting, type SettingChange, settingChanges } from './difference.ts'
import { estimateTokens } from './estimate.ts'
import type { Template } from './gemini/prompt.ts'
import { tokensOf, wholeText } from './parts.ts'
import { rebuildRequest, type RebuiltRequest } from './rebuild.ts'

export interface Change {
  previous: AttemptNumbers
  settings: SettingChange[]
  /** The request does not start with all of the previous one, or goes to another cache. */
  broke: boolean
  isOtherCache: boolean
  /** Estimated tokens: in the previous request, and in as much of it as this one starts with. */
  previousTokens: number
  keptTokens: number
  /** The first part that differs, and after how many of its characters. */
  first?: { role: string; name?: string; number?: number; offset: number }
}

/** A cache belongs to one model at one provider. */
const CACHE_KEYS = new Set(['provider', 'host', 'model'])

export function changeBetween(before: RebuiltRequest, after: RebuiltRequest): Change {
  const { turn, step, attempt } = before.attempt
  const settings = settingChanges(before, after)
  const isOtherCache = settings.some(({ name }) => CACHE_KEYS.has(name))
  const previousTokens = tokensOf(before.parts)
  const whole = { previous: { turn, step, attempt }, settings, previousTokens, isOtherCache }
  const parting = findParting(before, after)
  if (!parting) return { ...whole, broke: isOtherCache, keptTokens: previousTokens }

  const { index, offset, subject, number } = parting
  const { role, name } = subject.label
  const oldText = parting.before ? wholeText(parting.before) : ''
  const isExtended = !parting.before || (before.completion && before.parts.length === 1 && offset === oldText.length)
  return {
    ...whole,
    broke: isOtherCache || !isExtended,
    keptTokens: tokensOf(before.parts.slice(0, index)) + estimateTokens(oldText.slice(0, offset)),
    first: { role, name, number, offset },
  }
}

const judged = new WeakMap<Attempt, boolean>()

/** Whether `attempt` fails to start with all of `previous`. Most attempts only append, which takes no rebuilding. */
export function brokePrefix(log: SessionLog, previous: Attempt, attempt: Attempt, template?: Template): boolean {
  const onlyAppends = previous.surface.nodes === attempt.surface.nodes && previous.header === attempt.header
  if (onlyAppends && (!isCompletionRoute(attempt) || addsOneRound(previous, attempt))) return false
  const broke =
    judged.get(attempt) ??
    changeBetween(rebuildRequest(log, previous, template), rebuildRequest(log, attempt, template)).broke
  if (attempt.outcome !== 'streaming') judged.set(attempt, broke)
  return broke
}
