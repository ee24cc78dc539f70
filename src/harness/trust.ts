import type { IncomingHttpHeaders } from 'node:http'

/** An entry without a port stands for every port. `URL` drops a scheme's default port, so the entry's text decides. */
function covers(entry: string, host: URL): boolean {
  const trusted = URL.parse(`http://${entry}`)
  return /:\d+$/.test(entry) ? trusted?.host === host.host : trusted?.hostname === host.hostname
}

/** The check that dsh 0.1.0 makes on its own `/api` and offers to no plugin. */
export function isTrustedRequest(headers: IncomingHttpHeaders, trustedHosts: readonly string[]): boolean {
  const host = URL.parse(`http://${headers.host ?? ''}`)
  if (host === null || headers['sec-fetch-site'] === 'cross-site') return false
  if (headers.origin !== undefined && URL.parse(headers.origin)?.host !== host.host) return false
  const isLoopback = /^(localhost|\[::1\]|127(\.\d+){3})$/.test(host.hostname)
  return isLoopback || trustedHosts.some((entry) => covers(entry, host))
}
