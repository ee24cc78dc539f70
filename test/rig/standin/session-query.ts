// Mirrors session-query/session-query/src/{index,observation}.ts. No read resumes a session.
import { Service, deepFreeze } from './installed.ts'
import { inheritedEventCount } from './session.ts'
import { codedError } from './values.ts'

export class SessionQuery extends Service {
  static inject = ['sessions']
  /** Observations not yet disposed. Upstream keeps the whole log in memory for each. */
  leases = new Set()

  constructor(ctx, storage) {
    super(ctx, 'sessionQuery')
    this.storage = storage
    this.live = ctx.sessions.live
  }

  async listSessions() {
    return this.storage
      .ids()
      .map((id) => ({ header: this.cut(id).header, live: this.live.has(id), persisted: true }))
      .sort((a, b) => b.header.createdAt - a.header.createdAt)
  }

  async observeSession(id, { signal } = {}) {
    signal?.throwIfAborted()
    const cut = this.cut(id)
    const lease = {
      ...cut,
      source: this.live.has(id) ? 'live' : 'prepared',
      cursor: cut.events.length - 1,
      [Symbol.dispose]: () => void this.leases.delete(lease),
    }
    this.leases.add(lease)
    return lease
  }

  cut(id) {
    const session = this.live.get(id)
    const log = session ? { header: session.header, events: session.snapshotEvents() } : this.storage.read(id)
    if (!log) throw codedError('SESSION_QUERY_SESSION_NOT_FOUND', `session "${id}" not found`)
    return deepFreeze({ ...log, inheritedEventCount: inheritedEventCount(log.events) })
  }
}
