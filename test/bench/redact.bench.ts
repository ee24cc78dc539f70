import { globSync, readFileSync } from 'node:fs'
import { redact } from '../../src/redact.ts'

const MB = 1_000_000
const repeatTo = (unit, size) => Buffer.from(unit.repeat(Math.ceil(size / unit.length))).toString()

function bestTime(run) {
  const times = [1, 2, 3].map(() => {
    const start = process.cpuUsage()
    run()
    const { user, system } = process.cpuUsage(start)
    return (user + system) / 1000
  })
  return Math.min(...times)
}

const root = new URL('../../', import.meta.url).pathname
const source = globSync(`${root}src/**/*.ts`).map((path) => readFileSync(path, 'utf8'))
const ORDINARY = {
  'source code': source.join('\n'),
  'escaped source code': JSON.stringify(source),
  'Chinese prose': '请先运行测试，然后修复失败的用例，并说明原因。',
}
for (const [name, unit] of Object.entries(ORDINARY)) {
  const text = repeatTo(unit, 10 * MB)
  const time = bestTime(() => redact(text))
  const floor = bestTime(() => JSON.parse(JSON.stringify(text)))
  const speed = Math.round((1000 * text.length) / MB / time)
  console.log(`${name}: ${(time / floor).toFixed(1)}× a JSON round trip (target ≤ 5), ${speed} M characters/s`)
}

const WORST_CASES = ['a', ' ', '\\', '"', 'sk-', 'eyJ', 'token=', 'key.', 'password="', "key='a ", 'pwd=a(', '://a:']
  .concat(['curl ', 'Bearer ', 'cookie: a=b', 'password: a\\n', '密码', 'password: x y ', 'key=1', 'key=\\\\\\"'])
  .concat([`-----BEGIN ${'PRIVATE'} KEY-----`])
for (const unit of WORST_CASES) {
  const [small, large] = [MB / 4, MB].map((size) => repeatTo(unit, size)).map((text) => bestTime(() => redact(text)))
  const growth = (large / Math.max(small, 1)).toFixed(1)
  console.log(`${JSON.stringify(unit)} repeated: 4× the text takes ${growth}× (target ≤ 6), ${large.toFixed(0)} ms/MB`)
}
