import { DEFAULT_ENDPOINT } from '../../config.ts'
import { redact } from '../../core/redact/index.ts'
import type { Completion } from '../../core/request/completion.ts'
import type { Destination, Destinations } from '../../core/request/curl.ts'
import type { RebuiltRequest } from '../../core/request/rebuild.ts'
import { openEndpoints } from '../../harness/endpoints.ts'
import type { Hosts } from '../../harness/hosts.ts'
import { deepSeekRouteUrl } from '../../harness/providers.ts'
import type { Scope } from '../../harness/scope.ts'

/** The run's own endpoint, if it is still on the host that served the run. */
async function completionDestination(
  { ctx, config }: Scope,
  { endpoint = DEFAULT_ENDPOINT, host }: Completion,
  servedBy: string | undefined,
): Promise<Destination | undefined> {
  const { baseUrl, apiKeyRef } = await openEndpoints(ctx, config('completion')).target(endpoint)
  const url = new URL(baseUrl)
  const isSameHost = host === undefined ? url.origin === servedBy : url.host === host
  return isSameHost ? { baseUrl: redact(baseUrl), keyVariable: apiKeyRef } : undefined
}

/** Where a request went, and where its route goes now. Empty if either cannot be found out. */
export async function destinationsOf(scope: Scope, hosts: Hosts, request: RebuiltRequest): Promise<Destinations> {
  const { log, completion } = request
  // The next request has not been sent. It holds the history of the last attempt, so that attempt's host counts.
  const attempt = request.isNext ? log.attempts.at(-1) : request.attempt
  try {
    const servedBy = attempt && (await hosts.servedBy(log))(attempt)
    if (completion) return { completion: await completionDestination(scope, completion, servedBy) }
    return { servedBy, gatewayUrl: deepSeekRouteUrl(scope.ctx) }
  } catch {
    return {}
  }
}
