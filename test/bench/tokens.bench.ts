// The completions client and the token table, against the least that any reader of the same stream must do.
import { startEndpoint } from '../../dev/endpoint/index.ts'
import { TokenTable } from '../../src/core/tokens/table.ts'
import { complete, targetAt } from '../core/endpoint/support.ts'
import { bestOf, report } from './measure.ts'

const RUNS = 7
const endpoint = await startEndpoint()
const url = `${endpoint.url}/v1`
const post = (body) =>
  fetch(`${url}/completions`, {
    method: 'POST',
    body: JSON.stringify({ model: 'm', prompt: 'The', stream: true, ...body }),
  })

async function compare(label, ours, floor, atMost) {
  const ms = await bestOf(RUNS, ours)
  report(label, ms / (await bestOf(RUNS, floor)), { atMost, detail: `${ms.toFixed(1)} ms` })
}

for (const candidates of [5, 20]) {
  endpoint.reset()
  const stream = await (await post({ max_tokens: 4096, logprobs: candidates })).text()
  endpoint.script({ text: '', raw: [stream], times: Infinity })
  async function parseOnly() {
    const events = (await (await post()).text()).split('\n\n').slice(0, -2)
    for (const event of events) JSON.parse(event.slice('data: '.length))
  }
  const read = () => complete(targetAt(url), { maxTokens: 4096 })
  await compare(`4,096 × ${candidates} into a table, over fetch and JSON.parse alone`, read, parseOnly, 3)

  const { table } = await read()
  const packed = JSON.stringify(table.pack())
  const plain = JSON.stringify(Array.from({ length: table.count }, (_, index) => table.candidates(index)))
  const unpack = () => new TokenTable().appendPacked(JSON.parse(packed))
  await compare(`4,096 × ${candidates} unpacked, over parsing them as plain JSON`, unpack, () => JSON.parse(plain), 1)
  const bytesEach = Buffer.byteLength(packed) / 4096 / candidates
  report(`4,096 × ${candidates} packed, for each candidate`, bytesEach, { unit: 'bytes', atMost: 8 })
}
await endpoint.close()
