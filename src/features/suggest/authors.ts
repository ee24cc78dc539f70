import type { Hosts } from '../../harness/hosts.ts'
import type { Recipient } from './recipient.ts'

/** Enough for the suggestions that are passed over in a few sessions at once. */
const KEPT_SUGGESTIONS = 200

export type Authors = ReturnType<typeof createAuthors>

/**
 * Knows which host wrote which suggestion. Recent ones are remembered by their text. Older ones are traced through the
 * session's record of calls.
 */
export function createAuthors(hosts: Hosts) {
  let latest: { host: string; text: string }[] = []
  return {
    remember(host: string | undefined, text: string): void {
      if (host !== undefined) latest = [...latest, { host, text }].slice(-KEPT_SUGGESTIONS)
    },

    forget(): void {
      latest = []
    },

    /**
     * What `host` is known to have written. A session whose record of calls cannot be read is left out, so none of its
     * suggestions is credited to `host`.
     */
    async recipient(host: string | undefined, sessionIds: string[]): Promise<Recipient> {
      const calls = await Promise.all(sessionIds.map((id) => hosts.callsOf(id).catch(() => undefined)))
      return {
        host,
        written: new Set(latest.filter((suggestion) => suggestion.host === host).map(({ text }) => text)),
        calls: new Map(sessionIds.flatMap((id, index) => (calls[index] ? [[id, calls[index]]] : []))),
      }
    },
  }
}
