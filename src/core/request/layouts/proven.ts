// Which wire layout an attempt's request was sent in, as far as the log proves it.
import type { Attempt, SessionLog } from '../../log/index.ts'
import { cameByMessages } from './messages.ts'

/** The shapes that a request's body can be given in: dsh's own, and those of the three HTTP protocols. */
export const LAYOUTS = ['neutral', 'chat', 'messages', 'completion'] as const
export type Layout = (typeof LAYOUTS)[number]

const DEEPSEEK_ROUTES = new Set<string | undefined>(['deepseek-official', 'deepseek-account'])
/** dsh 0.1.7 brought both this format and the Messages API. */
const MESSAGES_FORMAT = 4

export const isDeepSeekRoute = ({ header }: Attempt): boolean => DEEPSEEK_ROUTES.has(header?.config.provider)

const isReply = (attempt: Attempt): boolean => attempt.outcome === 'completed' && isDeepSeekRoute(attempt)
const layoutOf = ({ message }: Attempt) => (cameByMessages(message) ? 'messages' : 'chat')

/**
 * Whether dsh may have been upgraded between two attempts. That takes a restart, after which it logs a `resume` header.
 */
function hasResumeBetween({ entries }: SessionLog, from: Attempt, to: Attempt): boolean {
  return entries.some(
    (entry) => entry.seq > from.seq && entry.seq < to.seq && entry.kind === 'marker' && entry.data.reason === 'resume',
  )
}

/**
 * The protocol by which an attempt went to DeepSeek, if the log shows it. The log's format is not proof of Messages,
 * since dsh converts old logs to its newest format. So the replies around the attempt decide: each that came by
 * Messages says so, and no session goes back from Messages to chat.
 */
export function provenLayout(log: SessionLog, attempt: Attempt): 'chat' | 'messages' | undefined {
  if (isReply(attempt)) return layoutOf(attempt)
  if (log.header.version < MESSAGES_FORMAT) return 'chat'
  // An attempt that is under way, or still to come, is made by the dsh that writes this format, which uses Messages.
  if (attempt.outcome === 'streaming') return 'messages'
  const before = log.attempts.findLast((each) => each.seq < attempt.seq && isReply(each))
  if (before && (layoutOf(before) === 'messages' || !hasResumeBetween(log, before, attempt))) return layoutOf(before)
  const after = log.attempts.find((each) => each.seq > attempt.seq && isReply(each))
  if (after && (layoutOf(after) === 'chat' || !hasResumeBetween(log, attempt, after))) return layoutOf(after)
  return undefined
}
