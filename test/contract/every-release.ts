import { join } from 'node:path'
import { suite } from 'uvu'
import * as assert from 'uvu/assert'
import { faultsIn } from '../../dev/dsh-process.ts'
import { chosenRelease, RELEASES } from '../../dev/releases.ts'
import { until } from '../../dev/until.ts'
import { startDsh } from '../rig/dsh.ts'

export const PROBE_ROW = { insert: [{ id: 'probe', name: join(import.meta.dirname, 'probe.ts') }] }

/** All three, unless `--dsh` names one. */
export const releasesUnderTest = () => (process.env.PROMPTLAB_DSH ? [chosenRelease()] : RELEASES)

async function startRelease(release, { patch = [], ...options }) {
  const dsh = await startDsh({ ...options, release, patch: [PROBE_ROW, ...patch] })
  const settled = () =>
    until(async () => {
      const answers = await Promise.all([dsh.route('status'), dsh.route('probe-list')])
      return answers.every(({ ok }) => ok) && !(await answers[0].text()).includes('still starting')
    }, 'the bundle to start')
  await settled()
  let earlierOutput = ''
  return {
    ...dsh,
    /** What dsh has printed about a failure, in this run and those before a restart. */
    faults: () => faultsIn(earlierOutput + dsh.output()),
    restart: () => dsh.restart({ whileDown: () => (earlierOutput += dsh.output()) }).then(settled),
    /** The JSON answer of one of our routes, which has to succeed. */
    async json(path, body) {
      const response = await dsh.route(path, body)
      assert.is(response.status, 200, `${path}: ${response.ok || (await response.text())}`)
      return response.json()
    },
  }
}

/** Runs the tests that `define` adds once on each release. A test gets the running dsh. `options` may be a
 * function of the release. */
export function onEveryDsh(options, define) {
  for (const release of releasesUnderTest()) {
    const test = suite(release)
    let dsh
    test.before(
      async () => void (dsh = await startRelease(release, typeof options === 'function' ? options(release) : options)),
    )
    test.before.each(() => dsh.endpoint.reset())
    test.after(() => dsh.stop())
    const add = (name, run) => test(name, () => run(dsh))
    define(Object.assign(add, { before: test.before, after: test.after }), release)
    test('no listener, route or feature reported a fault', () => assert.equal(dsh.faults(), []))
    test.run()
  }
}

/** The lines of an NDJSON answer as they arrive, in `lines`, until `close` or the end of the answer. */
export async function readFeed(dsh, path) {
  const response = await dsh.route(path)
  assert.is(response.status, 200, `${path}: ${response.ok || (await response.text())}`)
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
  const lines = []
  async function collect() {
    for (let unfinished = '', read = await reader.read(); !read.done; read = await reader.read()) {
      const parts = (unfinished + read.value).split('\n')
      unfinished = parts.pop()
      lines.push(...parts.filter(Boolean).map((part) => JSON.parse(part)))
    }
  }
  // A test that fails leaves its feed open until dsh stops.
  collect().catch(() => {})
  return { lines, close: () => reader.cancel() }
}

export const requestsOf = (dsh, kind) => dsh.endpoint.requests.filter((request) => request.kind === kind)
