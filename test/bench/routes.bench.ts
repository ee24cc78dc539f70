// Every route that reads a session, in the real dsh. The floor is parsing the session's lines.
import { isSuggestion } from '../features/suggest/support.ts'
import { startDsh } from '../rig/dsh.ts'
import { makeLog } from '../rig/make-log.ts'
import { storeSession } from '../rig/stored-sessions.ts'
import { bestOf } from './measure.ts'
import { createGrowth, parseLines, SEED, SHAPES } from './sizes.ts'

const WARM_ROUTES = [
  'frame-attempts?',
  'frame?',
  'frame?next=1&mask=1',
  ...['request', 'changes', 'tokens', 'body'].map((tab) => `frame-view?next=1&tab=${tab}`),
  'frame-search?next=1&tab=request&query=nowhere',
  'frame-export?next=1&what=file',
  'frame-export?next=1&what=curl',
  'take?take=0',
  'tape?hold=0',
]
const growth = createGrowth()

async function whole(answer) {
  const response = await answer
  if (!response.ok) throw new Error(`${response.url}: ${await response.text()}`)
  return response.arrayBuffer()
}

for (const [shape, sizes] of Object.entries(SHAPES)) {
  if (process.argv[2] && process.argv[2] !== shape) continue
  // Without earlier sessions to learn from, nothing reads a log before the request that is timed.
  const dsh = await startDsh({ config: { suggest: { automatic: false, maxHistorySessions: 0 } } })
  dsh.endpoint.script({ when: isSuggestion, text: '{"candidate":"Go on."}', times: Infinity })
  const neighbour = await dsh.createSession()
  await dsh.turn(neighbour, 'Hello')

  for (const deltas of sizes) {
    const sessionId = `session-${deltas}`
    const text = await storeSession(dsh, neighbour, sessionId, (base) =>
      makeLog({ ...base, deltas, shape, seed: SEED }),
    )
    const floor = await bestOf(3, () => parseLines(text))
    const get = (path) => () => whole(dsh.route(`${path}&sessionId=${sessionId}`))
    growth.add(`${shape}, the first read from disk`, await bestOf(1, get('frame-attempts?')), floor)
    for (const path of WARM_ROUTES) growth.add(`${shape}, ${path}`, await bestOf(3, get(path)), floor)
    async function suggest() {
      const reply = await (await dsh.route('suggest', { sessionId, trigger: 'explicit' })).json()
      if (reply.kind !== 'suggestion') throw new Error(`No suggestion: ${JSON.stringify(reply)}`)
    }
    growth.add(`${shape}, suggest`, await bestOf(3, suggest), floor)
  }
  growth.print()
  await dsh.stop()
}
