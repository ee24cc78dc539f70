import { globSync, readFileSync } from 'node:fs'
import { redact } from '../../src/redact.ts'
import { bestOf, report } from './measure.ts'

const MB = 1_000_000
const repeatTo = (unit, size) => Buffer.from(unit.repeat(Math.ceil(size / unit.length))).toString()

const root = new URL('../../', import.meta.url).pathname
const source = globSync(`${root}src/**/*.ts`).map((path) => readFileSync(path, 'utf8'))
const ORDINARY = {
  'source code': source.join('\n'),
  'escaped source code': JSON.stringify(source),
  'Chinese prose': '请先运行测试，然后修复失败的用例，并说明原因。',
}
for (const [name, unit] of Object.entries(ORDINARY)) {
  const text = repeatTo(unit, 10 * MB)
  const time = await bestOf(3, () => redact(text))
  const floor = await bestOf(3, () => JSON.parse(JSON.stringify(text)))
  const speed = Math.round((1000 * text.length) / MB / time)
  report(`masking / a JSON round trip: ${name}`, time / floor, { atMost: 5, detail: `${speed} M characters/s` })
}

const WORST_CASES = ['a', ' ', '\\', '"', 'sk-', 'eyJ', 'token=', 'key.', 'password="', "key='a ", 'pwd=a(', '://a:']
  .concat([
    'curl ',
    'Bearer ',
    'cookie: a=b',
    'password: a\\n',
    '密码',
    'password: x y ',
    'key=1',
    'key for a ',
    'key:\n ',
    '://a:/',
    'password is a',
    'key=\\\\\\"',
  ])
  .concat([`-----BEGIN ${'PRIVATE'} KEY-----`])
for (const unit of WORST_CASES) {
  const [small, large] = [repeatTo(unit, MB / 2), repeatTo(unit, 2 * MB)]
  const [smallTime, largeTime] = [await bestOf(3, () => redact(small)), await bestOf(3, () => redact(large))]
  const detail = `${(largeTime / 2).toFixed(0)} ms per million`
  report(`4× the text: ${JSON.stringify(unit)} repeated`, largeTime / smallTime, { atMost: 8, detail })
}
