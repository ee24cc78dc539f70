// Records which host served each call. A provider's id does not tell, since the user can point it at another host at
// any time.
import { errorMessage } from '../core/error-message.ts'
import { GEMINI_ROUTE, PLAYGROUND_ROUTE } from '../core/ids.ts'
import type { Attempt, SessionLog } from '../core/log/index.ts'
import { HOSTS_FOLDER, StoredHosts } from '../core/stored-hosts.ts'
import { defaultEndpointUrl } from './endpoints.ts'
import { openFileStore } from './files.ts'
import { hostOfProvider, hostOfUrl } from './providers.ts'
import { reportFailure, type Scope } from './scope.ts'
import { onTurnCall } from './turns.ts'

export interface HostCall {
  /** Absent for the call behind a suggestion. */
  turn?: number
  provider: string
  /** Null where dsh could not say. */
  host: string | null
}

/** The host that an attempt went to, or undefined if that was not recorded. */
export type ServedBy = (attempt: Attempt) => string | undefined

export interface Hosts {
  /** The host that a provider calls now. */
  current(provider: string): string | undefined
  record(sessionId: string, call: HostCall): Promise<void>
  /** The session's own calls, without those that a fork inherited. */
  callsOf(sessionId: string): Promise<HostCall[]>
  servedBy(log: SessionLog): Promise<ServedBy>
}

/** The one host in `hosts`. Undefined if there are none or several, or if one is unknown. */
export function soleHost(hosts: readonly (string | null | undefined)[]): string | undefined {
  return new Set(hosts).size === 1 ? (hosts[0] ?? undefined) : undefined
}

export function openHosts({ ctx, sessions, config }: Omit<Scope, 'fail'>): Hosts {
  // The store is opened on use, so that a feature that never needs it also works in a profile without a dsh home.
  const files = () => openFileStore(ctx, HOSTS_FOLDER, StoredHosts)
  const callsOf = async (sessionId: string) => (await files().read(sessionId))?.calls ?? []

  function current(provider: string): string | undefined {
    try {
      if (provider === GEMINI_ROUTE) return hostOfUrl(defaultEndpointUrl(ctx, config('completion')))
      return hostOfProvider(ctx, provider)
    } catch {
      return undefined
    }
  }

  async function record(sessionId: string, call: HostCall): Promise<void> {
    // A suggestion's call has no turn, so any call of the session with the same provider and host already covers it.
    const isSame = ({ turn, provider, host }: HostCall) =>
      turn === (call.turn ?? turn) && provider === call.provider && host === call.host
    await files().update(sessionId, (stored) =>
      stored?.calls.some(isSame) ? stored : { format: 1 as const, calls: [...(stored?.calls ?? []), call] },
    )
  }

  /** The calls of `log`'s turns. Those that a fork inherited were recorded for its parent, whose log may be gone. */
  async function turnCalls(log: SessionLog, visited: Set<string>): Promise<HostCall[]> {
    const { id, parentSession } = log.header
    const own = await callsOf(id)
    const inherited = new Set<number | undefined>(log.turns.filter((turn) => turn.inherited).map(({ turn }) => turn))
    if (!parentSession || inherited.size === 0 || visited.has(parentSession)) return own
    const ofParent = await callsOf(parentSession)
    const recorded = new Set(ofParent.map(({ turn }) => turn))
    const parent = inherited.isSubsetOf(recorded) ? undefined : await sessions.read(parentSession, { cache: false })
    const earlier = parent ? await turnCalls(parent, visited.add(id)) : ofParent
    return [...earlier.filter(({ turn }) => inherited.has(turn)), ...own]
  }

  async function servedBy(log: SessionLog): Promise<ServedBy> {
    const byTurn = Map.groupBy(await turnCalls(log, new Set()), ({ turn, provider }) => `${turn} ${provider}`)
    return ({ turn, header }) =>
      soleHost(byTurn.get(`${turn} ${header?.config.provider}`)?.map(({ host }) => host) ?? [])
  }

  return { current, record, callsOf, servedBy }
}

/**
 * Records the host of each turn's calls, whichever features are on, because the host cannot be found out afterwards.
 */
export function recordHosts(scope: Omit<Scope, 'fail'>): void {
  const { current, record } = openHosts(scope)
  onTurnCall(scope.ctx, ({ sessionId, turn, provider }) => {
    // A Playground run has an endpoint of its own choosing, and keeps that host in its record.
    if (provider === PLAYGROUND_ROUTE) return
    record(sessionId, { turn, provider, host: current(provider) ?? null }).catch((error: unknown) =>
      reportFailure("recording a call's host", errorMessage(error)),
    )
  })
}
