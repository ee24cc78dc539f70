// The two fields that dsh's own plugins add to the body of a request to DeepSeek. The model reads neither of them.
import { asArray } from '../json.ts'
import type { LogEvent } from '../log/events.ts'
import type { Attempt, Entry, SessionLog } from '../log/index.ts'
import { wasSent } from './attempts.ts'
import { isDeepSeekRoute } from './layouts/proven.ts'
import { type RebuiltRequest, usedLayout } from './rebuild.ts'

/**
 * What the log says of a field. `logged`: dsh noted which events it delivered. `assumed`: it noted no delivery for this
 * attempt alone, so the events that were waiting are given. `absent`: the field was not sent. `unknown`: the log does
 * not hold it.
 */
export type ExtensionStatus = 'logged' | 'assumed' | 'absent' | 'unknown'

export interface Extension {
  name: 'dsh_session_log' | 'dsh_plugin_packages'
  partOfPrompt: false
  status: ExtensionStatus
  /** The events that `dsh_session_log` held: those after `afterSeq`, up to and including `throughSeq`. */
  afterSeq?: number
  throughSeq?: number
  /** The field as it was sent, and the size of its JSON. Both need the log's raw events. */
  value?: SessionLogField
  bytes?: number
}

export interface SessionLogField {
  version: 1
  sessionFormatVersion: number
  session: object
  afterSeq: number
  throughSeq: number
  events: RawEvent[]
}

export type RawEvent = LogEvent & { sourceEventSeqs?: unknown }

const ACCEPTED = 'session-log-deepseek/delivery-accepted'
const PREPARING = new Set(['step/start', 'request/header', 'request/context', 'llm/retry-started', 'compaction/end'])

const prepares = (entry: Entry): boolean =>
  entry.kind === 'marker' ? PREPARING.has(entry.type) : entry.kind === 'message' && entry.message.role !== 'assistant'

/** Each delivery that a server accepted. A fork, and a log in a new format, start again from their first event. */
function deliveriesOf({ entries, header }: SessionLog): { seq: number; throughSeq: number }[] {
  return entries.flatMap((entry) => {
    if (entry.kind !== 'marker' || entry.type !== ACCEPTED) return []
    const { sessionId, sessionFormatVersion = 0, throughSeq } = entry.data
    const isOwn = sessionId === header.id && sessionFormatVersion === header.version && Number.isInteger(throughSeq)
    return isOwn ? { seq: entry.seq, throughSeq: throughSeq as number } : []
  })
}

/**
 * The events that went with an attempt. dsh notes a delivery without naming its call, and calls for a title or a summary
 * deliver too. So the attempt's delivery is one that was accepted between the event that prepared it and its end.
 */
function deliveryOf(log: SessionLog, attempt: Attempt): Pick<Extension, 'status' | 'afterSeq' | 'throughSeq'> {
  const deliveries = deliveriesOf(log)
  const wasAnswered = attempt.blocks.length > 0
  // What a fork inherited was delivered under its parent's id, with its parent's header.
  if (attempt.inherited || (deliveries.length === 0 && !wasAnswered)) return { status: 'unknown' }
  const ready = log.entries.findLast((entry) => entry.seq < attempt.seq && prepares(entry))?.seq ?? 0
  const end = log.entries.find((entry) => entry.seq > ready && (prepares(entry) || endsCall(entry)))?.seq ?? Infinity
  const acceptedBy = (moment: number) =>
    deliveries.reduce((last, { seq, throughSeq }) => (seq <= moment ? Math.max(last, throughSeq) : last), -1)

  const before = acceptedBy(ready)
  const during = deliveries.filter(({ seq, throughSeq }) => seq > ready && seq < end && throughSeq > before)
  // A delivery ends before `ready` if it is an earlier call's, or if dsh's size limit cut it short.
  const whole = during.filter(({ throughSeq }) => throughSeq >= ready)
  const ends = new Set((whole.length > 0 || !wasAnswered ? whole : during).map(({ throughSeq }) => throughSeq))
  if (wasAnswered && ends.size === 0)
    return { status: hasOtherDeliveries(log, deliveries.length) ? 'unknown' : 'absent' }
  const [throughSeq = ready] = ends
  const status = wasAnswered && ends.size === 1 ? 'logged' : 'assumed'
  return { status, afterSeq: acceptedBy(Math.max(ready, throughSeq)), throughSeq }
}

const endsCall = (entry: Entry): boolean =>
  entry.kind === 'marker'
    ? ['step/end', 'llm/retry', 'compaction/start'].includes(entry.type)
    : entry.kind === 'message'

/** Whether the log notes deliveries in an earlier format, whose events were numbered otherwise. */
const hasOtherDeliveries = ({ entries }: SessionLog, own: number): boolean =>
  entries.filter((entry) => entry.kind === 'marker' && entry.type === ACCEPTED && !entry.inherited).length > own

/** The fields that went, or may have gone, with a request. Empty for any route but dsh's own to DeepSeek. */
export function extensionsOf(rebuilt: RebuiltRequest): Extension[] {
  const { log, attempt, isNext } = rebuilt
  if (!isDeepSeekRoute(attempt) || !wasSent(attempt)) return []
  const delivery = isNext ? ({ status: 'unknown' } as const) : deliveryOf(log, attempt)
  // dsh 0.1.0 adds no field, and its logs have format 0.
  if (log.header.version === 0 && usedLayout(rebuilt).layout === 'chat') return []
  return [
    { name: 'dsh_session_log', partOfPrompt: false, ...delivery },
    { name: 'dsh_plugin_packages', partOfPrompt: false, status: 'unknown' },
  ]
}

/** On disk, a run of numbers is stored as its first and last. */
const expanded = (seqs: unknown, limit: number): unknown[] =>
  asArray(seqs).flatMap((item) =>
    Array.isArray(item)
      ? Array.from({ length: Math.min(limit, item[1] - item[0] + 1) }, (_, at) => item[0] + at)
      : item,
  )

function wireEvent({ seq, time, data, ignorable, type, surfaceOp, sourceEventSeqs }: RawEvent): RawEvent {
  const hasSources = sourceEventSeqs !== undefined && type !== 'assistant/message'
  const sources = hasSources ? expanded(sourceEventSeqs, seq ?? 0) : undefined
  return { seq, time, data, ignorable, type, surfaceOp, sourceEventSeqs: sources }
}

function wireHeader({ header, entries }: SessionLog): object {
  const { version, id, createdAt, cwd, parentSession, origin, agentPreset } = header
  const { isSeeded, delegationDepth } = header as { isSeeded?: boolean; delegationDepth?: number }
  const seedEnd = entries.findLast(
    (entry) => entry.kind === 'marker' && entry.type === 'session/end-seed' && entry.data.inherited,
  )
  const seedLength = isSeeded ? (seedEnd?.seq ?? 0) : header.seedLength
  // A log file gives a depth of 0 where the session has none.
  return {
    version,
    id,
    createdAt,
    cwd,
    parentSession,
    seedLength,
    origin,
    delegationDepth: delegationDepth || undefined,
    agentPreset,
  }
}

/** Fills in `dsh_session_log` from the log's events, each at the position of its `seq`. */
export function withValues(extensions: Extension[], log: SessionLog, events: readonly RawEvent[]): Extension[] {
  return extensions.map((extension) => {
    const { afterSeq, throughSeq } = extension
    if (afterSeq === undefined || throughSeq === undefined) return extension
    const value: SessionLogField = {
      version: 1,
      sessionFormatVersion: log.header.version,
      session: wireHeader(log),
      afterSeq,
      throughSeq,
      events: events.slice(afterSeq + 1, throughSeq + 1).map(wireEvent),
    }
    return { ...extension, bytes: new TextEncoder().encode(JSON.stringify(value)).length, value }
  })
}

/**
 * Leaves out what the events hold. They have each answer in the pieces in which it was streamed, and the masker would
 * miss a secret that is cut up.
 */
export function withoutEventData(extension: Extension): Extension {
  const { value } = extension
  if (!value) return extension
  return { ...extension, value: { ...value, events: value.events.map(({ seq, time, type }) => ({ seq, time, type })) } }
}
