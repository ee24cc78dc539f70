// The completions client and the token table, against the least that any reader of the same stream must do.
import { TokenTable } from '../../src/completion/tokens/table.ts'
import { complete, targetAt } from '../completion/support.ts'
import { startEndpoint } from '../rig/endpoint/index.ts'

const RUNS = 7
const endpoint = await startEndpoint()
const url = `${endpoint.url}/v1`
const post = (body) =>
  fetch(`${url}/completions`, {
    method: 'POST',
    body: JSON.stringify({ model: 'm', prompt: 'The', stream: true, ...body }),
  })

async function bestMs(work) {
  let best = Infinity
  for (let run = 0; run < RUNS; run++) {
    const started = performance.now()
    await work()
    best = Math.min(best, performance.now() - started)
  }
  return best
}

function report(name, ms, floorMs, target) {
  console.log(`${name}: ${ms.toFixed(1)} ms, ${(ms / floorMs).toFixed(2)}× (target ≤ ${target}×)`)
}

for (const candidates of [5, 20]) {
  endpoint.reset()
  const stream = await (await post({ max_tokens: 4096, logprobs: candidates })).text()
  endpoint.script({ text: '', raw: [stream], times: Infinity })
  async function parseOnly() {
    const events = (await (await post()).text()).split('\n\n').slice(0, -2)
    for (const event of events) JSON.parse(event.slice('data: '.length))
  }
  const read = () => complete(targetAt(url))
  report(
    `4,096 × ${candidates} into a table, over fetch and JSON.parse alone`,
    await bestMs(read),
    await bestMs(parseOnly),
    3,
  )

  const { table } = await read()
  const packed = JSON.stringify(table.pack())
  const plain = JSON.stringify(Array.from({ length: table.count }, (_, index) => table.candidates(index)))
  const unpackMs = await bestMs(() => new TokenTable().appendPacked(JSON.parse(packed)))
  report(
    `4,096 × ${candidates} unpacked, over parsing them as plain JSON`,
    unpackMs,
    await bestMs(() => JSON.parse(plain)),
    1,
  )
  console.log(
    `4,096 × ${candidates} packed: ${(Buffer.byteLength(packed) / 4096 / candidates).toFixed(1)} bytes a candidate (target ≤ 8)`,
  )
}
await endpoint.close()
