import * as v from 'valibot'
import type { TurnNote } from '../../core/endpoint/turn-notes.ts'
import { defineRoute, SessionId } from '../../wire/route.ts'

export interface ChatNotes {
  /** The latest turn's notes, with earlier ones that still hold. */
  latest: TurnNote[]
  /** The earlier turns that have notes, oldest first. `opening` is the start of the turn's message. */
  earlier: { turn: number; opening: string; notes: TurnNote[] }[]
}

export const geminiNotesRoute = defineRoute<ChatNotes>()({
  name: 'gemini-notes',
  method: 'GET',
  input: v.object({ sessionId: SessionId }),
})
