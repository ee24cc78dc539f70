import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as v from 'valibot'
import { DEEPSEEK_URLS } from '../core/endpoint/protocols.ts'
import { fileNameOf } from '../core/file-name.ts'
import { parseJson } from '../core/json.ts'
import { isDeepSeekRoute } from '../core/request/layouts/proven.ts'
import type { RebuiltRequest } from '../core/request/rebuild.ts'
import { HOSTS_FOLDER, StoredHosts } from '../core/stored-hosts.ts'
import type { Flags } from './command.ts'
import { dshHome } from './home.ts'

/** The hosts that this dsh home recorded for a session's calls to `provider`. Null for one that cannot be known. */
function recordedHosts(sessionId: string, provider: string): (string | null)[] {
  const path = join(dshHome(), 'promptlab', HOSTS_FOLDER, fileNameOf(sessionId))
  if (!existsSync(path)) return []
  const { success, output } = v.safeParse(StoredHosts, parseJson(readFileSync(path, 'utf8')))
  return success ? output.calls.filter((call) => call.provider === provider).map(({ host }) => host) : [null]
}

/**
 * dsh's DeepSeek route can be pointed at a gateway in dsh's settings, which a log does not show. Throws if this home
 * recorded that for the session and the user has named no host, so that neither its text nor a key goes to DeepSeek.
 */
export function refuseIfServedByGateway({ log, attempt }: RebuiltRequest, flags: Flags): void {
  if (flags['base-url'] !== undefined || process.env.DEEPSEEK_BASE_URL || !isDeepSeekRoute(attempt)) return
  const { id, parentSession } = log.header
  const other = (attempt.inherited && parentSession ? [id, parentSession] : [id])
    .flatMap((sessionId) => recordedHosts(sessionId, attempt.header!.config.provider))
    .find((host) => host !== new URL(DEEPSEEK_URLS.chat).origin)
  if (other === undefined) return
  throw new Error(
    `This session went to ${other ?? 'a host that is not known'}, so nothing is sent to DeepSeek unasked. Name the host with --base-url or DEEPSEEK_BASE_URL.`,
  )
}
