// The recipient is the host that a suggestion request goes to. It may be sent only text that it has served before.
// Where that is not known, the text is left out.
import { type HostCall, soleHost } from '../../harness/hosts.ts'
import { type Digest, lastPromptTime } from './digest.ts'
import { sample } from './evidence.ts'
import type { SuggestionOutcome } from './routes.ts'

export interface Recipient {
  /** Undefined if dsh cannot say where the request will go. */
  host: string | undefined
  /** The latest suggestions that this host wrote. */
  written: ReadonlySet<string>
  /** The recorded calls of the current session, and of each earlier one that the request has an outcome from. */
  calls: ReadonlyMap<string, readonly HostCall[]>
}

export const isHost = (recipient: Recipient, host: string | null | undefined): boolean =>
  recipient.host !== undefined && recipient.host === host

/**
 * Whether the recipient wrote a suggestion in the session of `digest`. The browser names only the provider, or not even
 * that, which is enough if that provider has had one host throughout the session.
 */
export function hasWritten(recipient: Recipient, text: string, provider: string | undefined, digest: Digest): boolean {
  if (recipient.written.has(text)) return true
  const calls = recipient.calls.get(digest.sessionId)
  if (!calls || digest.hosts.includes(null)) return false
  const hosts = calls.filter((call) => call.provider === (provider ?? call.provider)).map(({ host }) => host)
  return isHost(recipient, soleHost(provider === undefined ? [...hosts, ...digest.hosts] : hosts))
}

/** Whether the recipient has already seen every text of `outcome`, which belongs to the session of `digest`. */
export function hasServed(recipient: Recipient, outcome: SuggestionOutcome, digest: Digest): boolean {
  const { originalText, finalText, provider, at } = outcome
  if (originalText !== undefined && !hasWritten(recipient, originalText, provider, digest)) return false
  if (finalText === undefined) return true
  // The digest lists the session's hosts up to its last prompt. For a later message we do not know the host.
  if (isHost(recipient, soleHost(digest.hosts)) && at < lastPromptTime(digest)) return true
  return digest.prompts.some(({ host, text }) => isHost(recipient, host) && text === sample(finalText))
}
