import * as v from 'valibot'
import type { TurnNote } from '../../core/endpoint/turn-notes.ts'
import { defineRoute, SessionId } from '../../wire/route.ts'

export interface ChatNotes {
  /** Of the latest turn, with whatever still holds from before it. */
  latest: TurnNote[]
  /** The earlier turns that have any, oldest first. `opening` is the start of the turn's message. */
  earlier: { turn: number; opening: string; notes: TurnNote[] }[]
}

export const geminiNotesRoute = defineRoute<ChatNotes>()({
  name: 'gemini-notes',
  method: 'GET',
  input: v.object({ sessionId: SessionId }),
})
