import {
  attemptNotes,
  failureNotes,
  lastActivity,
  replyNotes,
  retriedAttempts,
  type TurnNote,
  waitingNotes,
} from '../../core/endpoint/turn-notes.ts'
import { type Attempt, type Deltas, isPrompt, type SessionLog, textOf, type Turn } from '../../core/log/index.ts'
import { hasRoleLine } from '../../core/request/gemini/conversation.ts'
import type { Template } from '../../core/request/gemini/prompt.ts'
import { rebuildGeminiRequest } from '../../core/request/gemini/rebuild.ts'
import { type GeminiRecord, readGeminiRecord } from '../../core/request/gemini/record.ts'
import { head } from '../../core/text.ts'
import type { ChatNotes } from './routes.ts'
import type { Shortening } from './turn.ts'

/** What the log cannot tell of a session's latest turn. */
interface Present {
  template: Template
  /** The time, given only while the latest turn is under way. */
  now?: number
  shortening?: Shortening
}

/** For these codes dsh's Chat shows a sentence of its own, without the host or what it said. */
const REWORDED_CODES = ['AUTH', 'QUOTA']
const OPENING_LENGTH = 40

const writtenIn = ({ blocks }: Attempt): string => blocks.map(({ text }) => text).join('')

const promptsIn = ({ messages }: Turn): string[] =>
  messages.filter(({ message }) => isPrompt(message)).map(({ message }) => textOf(message.content))

const recordOf = ({ message }: Attempt): GeminiRecord | undefined => readGeminiRecord(message?.source.replayState)

/**
 * The failed attempts that get a note. dsh's Chat shows the error that ends a turn, so the last attempt gets one only
 * if Chat rewords its error or drops its text.
 */
function notableFailures(turn: Turn): Attempt[] {
  const last = turn.attempts.at(-1)
  const code = turn.end?.error && last?.finish?.failure?.code
  const isNotable = code && (REWORDED_CODES.includes(code) || writtenIn(last) !== '')
  return [...retriedAttempts(turn), ...(isNotable ? [last] : [])]
}

function answerNotes(attempt: Attempt): TurnNote[] {
  const record = recordOf(attempt)
  if (!record) return []
  const overflows: TurnNote[] = record.overflows ? [{ kind: 'overflowed', count: record.overflows }] : []
  return [...overflows, ...replyNotes(record, attempt.header?.config.model)]
}

function turnNotes(turn: Turn, deltas: Deltas): TurnNote[] {
  const prompts = promptsIn(turn)
  const isAnswered = turn.attempts.some((attempt) => attempt.message && writtenIn(attempt).trim() !== '')
  const notes = [
    ...turn.attempts.flatMap(answerNotes),
    ...attemptNotes(turn, deltas),
    ...failureNotes(notableFailures(turn), writtenIn),
  ]
  if (prompts.some(hasRoleLine)) notes.push({ kind: 'quoted' })
  if (turn.end && prompts.length > 0 && !isAnswered) notes.push({ kind: 'unanswered' })
  return notes
}

const lastRecordIn = ({ attempts }: Turn): GeminiRecord | undefined => attempts.map(recordOf).findLast(Boolean)

const droppedNotes = (count = 0): TurnNote[] => (count > 0 ? [{ kind: 'dropped', count }] : [])

/**
 * Notes on the rounds that the latest prompt left out. An answer that is under way or was stopped has no record, so for
 * it they come from `shortening` or from a rebuilt prompt.
 */
function shorteningNotes(turns: Turn[], { template, shortening }: Present): TurnNote[] {
  const last = turns.at(-1)!.attempts.at(-1)
  if (!last || last.outcome === 'failed' || recordOf(last)) {
    return droppedNotes(lastRecordIn(turns.findLast(lastRecordIn) ?? turns[0])?.dropped)
  }
  if (!shortening) return droppedNotes(rebuildGeminiRequest(last, template).dropped)
  return [...droppedNotes(shortening.dropped), { kind: 'overflowed', count: shortening.overflows }]
}

/**
 * The notes of earlier turns. That rounds were dropped, or that another model answered, stays true for turn after turn,
 * so it is listed only where it changes.
 */
function earlierNotes(turns: Turn[], deltas: Deltas): ChatNotes['earlier'] {
  let before: GeminiRecord | undefined
  return turns.flatMap((turn) => {
    const record = lastRecordIn(turn) ?? before
    const notes = [
      ...(record?.dropped === before?.dropped ? [] : droppedNotes(record?.dropped)),
      ...turnNotes(turn, deltas).filter((note) => note.kind !== 'otherModel' || note.served !== before?.servedModel),
    ]
    before = record
    return notes.length > 0 ? [{ turn: turn.turn, opening: head(promptsIn(turn)[0] ?? '', OPENING_LENGTH), notes }] : []
  })
}

export function chatNotes({ turns, deltas }: SessionLog, present: Present): ChatNotes {
  const last = turns.at(-1)
  if (!last) return { latest: [], earlier: [] }
  const waiting = present.now === undefined || last.end ? [] : waitingNotes(last, present.now - lastActivity(last))
  return {
    latest: [...waiting, ...shorteningNotes(turns, present), ...turnNotes(last, deltas)],
    earlier: earlierNotes(turns.slice(0, -1), deltas),
  }
}
