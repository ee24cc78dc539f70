import * as v from 'valibot'
import type { Attempt } from '../../core/log/index.ts'
import type { Patch } from '../../core/timeline/patch.ts'
import type { SessionSummary } from '../../harness/sessions.ts'
import { defineRoute, QueryNumber, SessionId } from '../../wire/route.ts'
import { defineViewsRoute } from '../../wire/views.ts'

export interface TapeLine {
  /**
   * Identifies the host's copy of the tape. If the reader asked with another id, the patch starts again from beat 0.
   */
  recording: string
  /** How many beats the host has. */
  total: number
  patch: Patch
}

export interface TheaterView {
  maxPauseMs: number
}

/** A session's tape from beat `from` on. It follows the session. */
export const tapeRoute = defineRoute<TapeLine>()({
  name: 'tape',
  method: 'GET',
  input: v.object({
    sessionId: SessionId,
    recording: v.optional(v.string()),
    from: v.optional(QueryNumber, '0'),
  }),
})

export const sessionsRoute = defineRoute<SessionSummary[]>()({ name: 'sessions', method: 'GET', input: v.object({}) })

/** The script that an export embeds. */
export const playerRoute = defineRoute<string>()({ name: 'player', method: 'GET', input: v.object({}) })

/** The script of the worker that unpacks a dropped file. */
export const zstdWorkerRoute = defineRoute<never>()({ name: 'zstd-worker', method: 'GET', input: v.object({}) })

/**
 * An attempt with the header and messages that it was sent. `take`, in this route's public names, is the attempt's
 * position in the session, from 0.
 */
export const attemptRoute = defineRoute<Attempt>()({
  name: 'take',
  method: 'GET',
  input: v.object({ sessionId: SessionId, take: QueryNumber }),
})

export const theaterViewsRoute = defineViewsRoute('views-theater')
