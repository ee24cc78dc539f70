import type { LogEvent } from '../core/log/events.ts'
import type { SessionLog } from '../core/log/index.ts'
import type { Context } from './context.ts'
import type { ServiceName } from './services.ts'
import { createSessionList, type SessionList, type SessionSummary } from './session-list.ts'
import { reportFollowFailure, SessionMirror, type StreamFrame } from './session-mirror.ts'
import type { LiveSession } from './session-source.ts'

export type { SessionSummary }

/** The services that a feature needs in order to read sessions. */
export const SESSION_SERVICES: ServiceName[] = ['sessions']

export interface Following {
  log: SessionLog
  stop(): void
}

export interface TurnEnd {
  sessionId: string
  turn: number
  /** `completed`, `aborted`, `error`, … */
  reason: string
  subagent: boolean
}

/** Reads sessions, live or stored, and never resumes or changes one. An unknown id gives undefined. */
export interface Sessions extends SessionList {
  /** The log as it stands. It is shared and may grow later. With `cache: false`, nothing new is kept. */
  read(id: string, options?: { cache?: boolean }): Promise<SessionLog | undefined>
  /** `onChange` runs after each event or delta, inside dsh's own append: do no more there than schedule work. */
  follow(id: string, onChange: (log: SessionLog) => void): Promise<Following | undefined>
  /** Drops our copy of a session that another process has written to. The next read or follow gives a new log. */
  forget(id: string): void
  /** Hears the end of every turn of every session. Returns its undo. */
  onTurnEnd(listener: (end: TurnEnd) => void): () => void
}

/** How many sessions that nobody follows stay in memory. */
const CACHED_SESSIONS = 4

/** Creates the one reader that all features share. It listens to dsh for as long as `ctx` lives. */
export function createSessions(ctx: Context): Sessions {
  /** Least recently used first. */
  const mirrors = new Map<string, SessionMirror>()
  /**
   * The stream frames of each attempt under way. They are kept also while nobody follows the session, because dsh
   * cannot replay them for a follower who joins in mid-attempt.
   */
  const framesInFlight = new Map<string, StreamFrame[]>()
  const turnEndListeners = new Set<(end: TurnEnd) => void>()

  const createMirror = (id: string) => new SessionMirror(ctx, id, () => framesInFlight.get(id) ?? [])

  const peek = (id: string) => (mirrors.get(id) ?? createMirror(id)).refresh()

  function keep(id: string): SessionMirror {
    const mirror = mirrors.get(id) ?? createMirror(id)
    mirrors.delete(id)
    mirrors.set(id, mirror)
    return mirror
  }

  function evict(): void {
    const idle = [...mirrors].filter(([, mirror]) => !mirror.inUse)
    const empty = idle.filter(([, mirror]) => mirror.empty)
    const surplus = idle.filter(([, mirror]) => !mirror.empty).slice(0, -CACHED_SESSIONS)
    for (const [id] of [...empty, ...surplus]) mirrors.delete(id)
  }

  function announceTurnEnd(session: LiveSession, event: LogEvent): void {
    const { turn, reason } = event.data as { turn: number; reason: { kind: string } }
    for (const listener of turnEndListeners) {
      try {
        listener({ sessionId: session.id, turn, reason: reason.kind, subagent: session.header.origin === 'subagent' })
      } catch (error) {
        reportFollowFailure(error)
      }
    }
  }

  ctx.on('session/event', (session: LiveSession, event: LogEvent) => {
    if (event.type === 'assistant/message' || event.type === 'assistant/attempt') framesInFlight.delete(session.id)
    mirrors.get(session.id)?.onEvent(event)
    if (event.type === 'turn/end') announceTurnEnd(session, event)
  })

  ctx.on('agent/assistant-stream', ({ agent, frame }: { agent: { session: LiveSession }; frame: StreamFrame }) => {
    const { id } = agent.session
    if (frame.type === 'start') framesInFlight.set(id, [frame])
    else if (frame.type === 'chunk') framesInFlight.get(id)?.push(frame)
    else framesInFlight.delete(id)
    mirrors.get(id)?.onFrame(frame)
  })

  return {
    ...createSessionList(ctx, peek),

    read(id, { cache = true } = {}) {
      if (!cache) return peek(id)
      return keep(id).refresh().finally(evict)
    },

    async follow(id, onChange) {
      const mirror = keep(id)
      let log: SessionLog | undefined
      const follower = () => log && onChange(log)
      function stop(): void {
        mirror.followers.delete(follower)
        evict()
      }
      mirror.followers.add(follower)
      try {
        log = await mirror.refresh()
        return log && { log, stop }
      } finally {
        if (!log) stop()
      }
    },

    forget: (id) => void mirrors.delete(id),

    onTurnEnd(listener) {
      turnEndListeners.add(listener)
      return () => void turnEndListeners.delete(listener)
    },
  }
}
