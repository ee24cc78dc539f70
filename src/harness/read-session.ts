import type { SessionLog } from '../core/log/index.ts'
import { unknownSession } from '../wire/route.ts'
import type { Sessions } from './sessions.ts'

/** For a route: an unknown id is answered with a 404. */
export async function readSession(sessions: Sessions, id: string): Promise<SessionLog> {
  const log = await sessions.read(id)
  if (!log) throw unknownSession(id)
  return log
}
