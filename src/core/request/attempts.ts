// Lists and finds the attempts of a log, including those that ended before the log got an entry for them.
import type { Attempt, Entry, MessageEntry, SessionLog, SurfaceCut } from '../log/index.ts'

export interface AttemptNumbers {
  turn: number
  step: number
  attempt: number
}

export type Position = Partial<AttemptNumbers>

/** Input tokens as the provider counted them. `cached` is part of `input`. */
export interface Billed {
  input: number
  cached: number
}

export function billedOf({ usage }: Attempt): Billed | undefined {
  if (!usage) return undefined
  const cached = usage.cacheReadTokens ?? 0
  return { input: usage.inputTokens + cached + (usage.cacheWriteTokens ?? 0), cached }
}

/** The codes with which dsh refuses to send a request. With an HTTP status, the same codes come from the server. */
const REFUSALS = /^(MISSING_CREDENTIAL|INVALID_CREDENTIAL|INVALID_REQUEST|NO_ADAPTER|UNSUPPORTED_\w+)$/

/** False if dsh gave up before the request left the machine. */
export function wasSent({ finish, blocks }: Attempt): boolean {
  const failure = finish?.failure
  return !failure || blocks.length > 0 || 'status' in failure || !REFUSALS.test(failure.code ?? '')
}

function silentAttempt(fields: Partial<Attempt> & Pick<Attempt, 'turn' | 'step' | 'seq' | 'surface'>): Attempt {
  const times = { time: 0, firstDeltaTime: 0, lastDeltaTime: 0, endTime: 0 }
  const output = { blocks: [], deltasBefore: 0, deltasEnd: 0 }
  return { kind: 'attempt', attempt: 1, outcome: 'streaming', inherited: false, ...times, ...output, ...fields }
}

/** A stand-in attempt that holds what the session's next request would start from. Its turn, step and number are 0. */
export function nextAttempt({ surface, requestHeader, requestContext }: SessionLog): Attempt {
  const cut = { nodes: surface, length: surface.length }
  const state = { surface: cut, header: requestHeader, context: requestContext }
  return silentAttempt({ turn: 0, step: 0, attempt: 0, seq: Infinity, ...state })
}

/**
 * The surface as it was when `last` was the newest message. Undefined if a later replacement has changed that in
 * `nodes`.
 */
function cutAt(nodes: readonly MessageEntry[], last: MessageEntry): SurfaceCut | undefined {
  const earlier = nodes.filter(({ seq }) => seq <= last.seq)
  const isIntact = earlier.some(({ seq }) => seq === last.seq) && nodes[earlier.length - 1] === earlier.at(-1)
  return isIntact ? { nodes, length: earlier.length } : undefined
}

/**
 * The log's attempts, and one more for each that left no entry. Log formats 0 and 1 record an attempt from its first
 * chunk on, so one that was cancelled, cut off or is still waiting before that leaves only the start of its step.
 */
function withSilentAttempts(log: SessionLog): Attempt[] {
  const turns = new Map(log.turns.map((turn) => [turn.turn, turn]))
  const attempts: Attempt[] = []
  let logged = 0
  let header: Attempt['header']
  let context: Attempt['context']
  let newest: MessageEntry | undefined
  let started: Entry | undefined

  function closeStep(endSeq: number, outcome: Attempt['outcome']): void {
    if (!started || !newest || !header) return
    const { turn, step, time, inherited } = started
    const end = turns.get(turn)?.end?.kind
    if (end !== undefined && end !== 'aborted' && end !== 'interrupted') return
    const previous = attempts.at(-1)
    const later = log.attempts[logged]?.surface.nodes ?? log.surface
    const surface = cutAt(previous?.surface.nodes ?? [], newest) ?? cutAt(later, newest)
    if (!surface) return
    const attempt = previous?.turn === turn && previous.step === step ? previous.attempt + 1 : 1
    attempts.push(
      silentAttempt({ turn, step, attempt, seq: endSeq, time, inherited, outcome, surface, header, context }),
    )
  }

  for (const entry of log.entries) {
    if (entry.kind === 'message') newest = entry
    else if (entry.kind === 'attempt') {
      attempts.push(log.attempts[logged++])
      started = undefined
    } else if (entry.type === 'request/header') header = entry.data.header as Attempt['header']
    else if (entry.type === 'request/context') context = entry.data
    else if (entry.type === 'step/start' || entry.type === 'llm/retry-started') started = entry
    else if (entry.type === 'step/end') {
      // dsh 0.1.0 can fail to log the end of a turn that was cancelled this early.
      closeStep(entry.seq, turns.get(entry.turn)?.end?.kind === 'interrupted' ? 'interrupted' : 'cancelled')
      started = undefined
    }
  }
  closeStep(log.nextSeq, 'streaming')
  return attempts
}

const listed = new WeakMap<SessionLog, { size: number; attempts: Attempt[] }>()

/** Every model call of the session, in order. */
export function attemptsOf(log: SessionLog): Attempt[] {
  const size = log.entries.length
  if (listed.get(log)?.size !== size) listed.set(log, { size, attempts: withSilentAttempts(log) })
  return listed.get(log)!.attempts
}

/** The latest attempt at the position given. One that was sent is preferred to a later one that dsh refused to send. */
export function findAttempt(log: SessionLog, { turn, step, attempt }: Position): Attempt | undefined {
  const fits = (each: Attempt) =>
    (turn ?? each.turn) === each.turn && (step ?? each.step) === each.step && (attempt ?? each.attempt) === each.attempt
  const attempts = attemptsOf(log)
  return attempts.findLast((each) => fits(each) && wasSent(each)) ?? attempts.findLast(fits)
}

/** The last request that was sent before this one. */
export const attemptBefore = (log: SessionLog, { seq }: Attempt): Attempt | undefined =>
  attemptsOf(log).findLast((each) => each.seq < seq && wasSent(each))

export function describeMissing(log: SessionLog, position: Position): string {
  const last = attemptsOf(log).at(-1)
  if (!last) return 'This session has sent no request yet.'
  const { turn, step, attempt } = position
  const asked = Object.entries({ turn, step, attempt }).filter(([, number]) => number !== undefined)
  const place = asked.map((pair) => pair.join(' ')).join(', ')
  return `This session has no request at ${place}. Its last one is turn ${last.turn}, step ${last.step}, attempt ${last.attempt}.`
}
