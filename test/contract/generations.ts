import { join } from 'node:path'
import { suite } from 'uvu'
import * as assert from 'uvu/assert'
import { startDsh } from '../rig/dsh.ts'
import { until } from '../rig/until.ts'

const STANDIN = join(import.meta.dirname, '../rig/standin/bin.ts')
export const PROBE_ROW = { insert: [{ id: 'probe', name: join(import.meta.dirname, 'probe.ts') }] }

/** `old` is the real dsh; `mid` and `late` are the stand-ins. PROMPTLAB_GENERATIONS picks some of them. */
const GENERATIONS = process.env.PROMPTLAB_GENERATIONS?.split(',') ?? ['old', 'mid', 'late']

export async function startGeneration(generation, { env, patch = [], ...options } = {}) {
  const dsh = await startDsh({
    ...options,
    ...(generation !== 'old' && { bin: STANDIN, nodeArgs: ['--expose-gc'] }),
    env: { ...env, STANDIN_GENERATION: generation },
    patch: [PROBE_ROW, ...patch],
  })
  const settled = () =>
    until(async () => {
      const answers = await Promise.all([dsh.route('status'), dsh.route('probe-list')])
      return answers.every(({ ok }) => ok) && !(await answers[0].text()).includes('still starting')
    }, 'the bundle to start')
  await settled()
  let earlierOutput = ''
  return {
    ...dsh,
    generation,
    isStandIn: generation !== 'old',
    /** What dsh has printed about a failure, in this run and those before a restart. */
    faults: () => (earlierOutput + dsh.output()).split('\n').filter((line) => /failed|threw|not applied/.test(line)),
    restart: () => dsh.restart({ whileDown: () => (earlierOutput += dsh.output()) }).then(settled),
    /** The JSON answer of one of our routes, which has to succeed. */
    async json(path, body) {
      const response = await dsh.route(path, body)
      assert.is(response.status, 200, `${path}: ${response.ok || (await response.text())}`)
      return response.json()
    },
  }
}

/** Runs the tests that `define` adds once on each generation. A test gets the running dsh. */
export function onEveryDsh(options, define) {
  for (const generation of GENERATIONS) {
    const test = suite(generation)
    let dsh
    test.before(async () => void (dsh = await startGeneration(generation, options)))
    test.before.each(() => dsh.endpoint.reset())
    test.after(() => dsh.stop())
    define((name, run) => test(name, () => run(dsh)))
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
