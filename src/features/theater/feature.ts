import { surfaceBefore } from '../../core/log/index.ts'
import type { Feature } from '../../harness/feature.ts'
import { serveFeed } from '../../harness/feed.ts'
import { HTTP_SERVICES, serve } from '../../harness/http.ts'
import { readSession } from '../../harness/read-session.ts'
import { readScript, scriptResponse } from '../../harness/scripts.ts'
import { SESSION_SERVICES } from '../../harness/sessions.ts'
import { RouteError, unknownSession } from '../../wire/route.ts'
import { recordedAttempts, tapeLines } from './feed.ts'
import {
  attemptRoute,
  playerRoute,
  sessionsRoute,
  tapeRoute,
  type TheaterView,
  theaterViewsRoute,
  zstdWorkerRoute,
} from './routes.ts'

export const theater: Feature = {
  needs: [...HTTP_SERVICES, ...SESSION_SERVICES],
  viewsRoute: theaterViewsRoute,
  mount({ ctx, sessions, config }): TheaterView {
    const { maxPauseMs } = config('theater')
    serveFeed(ctx, tapeRoute, async (cursor, wake) => {
      const following = await sessions.follow(cursor.sessionId, wake)
      if (!following) throw unknownSession(cursor.sessionId)
      return { next: tapeLines(following.log, cursor), close: following.stop }
    })
    serve(ctx, attemptRoute, async ({ sessionId, take: index }) => {
      const log = await readSession(sessions, sessionId)
      const attempts = recordedAttempts(log)
      const attempt = attempts.at(index)
      if (!attempt) throw new RouteError(404, 'unknown-take', `The session has ${attempts.length} model calls.`)
      return { ...attempt, surface: { nodes: surfaceBefore(attempt), length: attempt.surface.length } }
    })
    serve(ctx, sessionsRoute, async () => (await sessions.list()).filter((session) => !session.blank))
    serve(ctx, playerRoute, () => readScript('player'))
    serve(ctx, zstdWorkerRoute, () => scriptResponse('zstd-worker'))
    return { maxPauseMs }
  },
}
