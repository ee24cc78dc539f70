import type { Feature } from '../harness/feature.ts'
import { serveFeed } from '../harness/feed.ts'
import { HTTP_SERVICES, serve } from '../harness/http.ts'
import { unknownSession } from '../harness/route.ts'
import { tapeLines } from './feed.ts'
import { readPlayerSource } from './player-source.ts'
import { playerRoute, sessionsRoute, tapeRoute, type TheaterView } from './protocol.ts'

export const theater: Feature = {
  needs: [...HTTP_SERVICES, 'sessions'],
  mount({ ctx, sessions, config }): TheaterView {
    const { maxPauseMs } = config('theater')
    serveFeed(ctx, tapeRoute, async (cursor, wake) => {
      const following = await sessions.follow(cursor.sessionId, wake)
      if (!following) throw unknownSession(cursor.sessionId)
      return { next: tapeLines(following.log, cursor), close: following.stop }
    })
    serve(ctx, sessionsRoute, async () => (await sessions.list()).filter((session) => !session.blank))
    serve(ctx, playerRoute, readPlayerSource)
    return { maxPauseMs }
  },
}
