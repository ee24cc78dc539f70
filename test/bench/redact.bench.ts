import { globSync, readFileSync } from 'node:fs'
import { findSecrets, redact } from '../../src/core/redact/index.ts'
import { failures, HELD_OUT } from '../core/redact/corpus.ts'
import { fakes, fence } from '../core/redact/fakes.ts'
import { report } from './measure.ts'
import { SEED } from './sizes.ts'

const MB = 1_000_000
const repeatTo = (unit, size) => Buffer.from(unit.repeat(Math.ceil(size / unit.length)).slice(0, size)).toString()

/** The least processor time of several runs, in milliseconds. Other programs on the machine do not add to it. */
function cpuTime(runs, action) {
  let best = Infinity
  for (let run = 0; run < runs; run++) {
    const started = process.cpuUsage()
    action()
    const { user, system } = process.cpuUsage(started)
    best = Math.min(best, (user + system) / 1000)
  }
  return best
}

const { secrets, ordinary } = HELD_OUT
const { leaked, changed } = failures(HELD_OUT, findSecrets)
const share = (count, total) => [(100 * count) / total, { unit: '%', detail: `${count} of ${total}` }]
report('held-out cases whose secrets go whole', ...share(secrets.length - leaked.length, secrets.length))
report('held-out ordinary cases that change', ...share(changed.length, ordinary.length))

const root = new URL('../../', import.meta.url).pathname
const read = (pattern) => globSync(root + pattern).map((path) => readFileSync(path, 'utf8'))
const source = read('src/**/*.ts')
/** Masked beforehand, so that the floor has no secret whose repeats must be sought. */
const prose = redact(read('docs/*.md').join('\n'))
const ORDINARY = {
  prose,
  'source code': source.join('\n'),
  'escaped source code': JSON.stringify(source),
  'Chinese prose': '请先运行测试，然后修复失败的用例，并说明原因。',
}
for (const [name, unit] of Object.entries(ORDINARY)) {
  const text = repeatTo(unit, 4 * MB)
  const time = cpuTime(3, () => redact(text))
  const floor = cpuTime(3, () => JSON.parse(JSON.stringify(text)))
  const speed = Math.round((1000 * text.length) / MB / time)
  report(`masking / a JSON round trip: ${name}`, time / floor, { atMost: 5, detail: `${speed} M characters/s` })
}

const PIECES = [
  ...'key token password pw API_KEY secret 密码 sk- eyJ curl mysql -u -p Bearer cookie is for :// @ a a1 aB3x 1234'.split(
    ' ',
  ),
  ...' =:"\'`“\\\n,;.|([{-/&',
].concat([': ', ' is ', '\\n', '\\"', '\\u5bc6', '\x1b[m', '§', fence('BEGIN', 'PRIVATE'), fence('END', 'PRIVATE')])
const { below, mixed } = fakes(`${SEED}`)
const piece = () => PIECES[below(PIECES.length)]
/** `§` is another value each time. */
const textOf = (unit, size) =>
  repeatTo(
    repeatTo(unit, size).replaceAll('§', () => `${mixed(6)}1x`),
    size,
  )

function costOf(pieces, size, runs) {
  const text = textOf(pieces.join(''), size)
  return cpuTime(runs, () => redact(text))
}

/** Repeats short random units, then changes one piece at a time in the dearest. */
function dearestUnits(rounds) {
  const tried = new Map()
  const attempt = (pieces) => tried.set(pieces.join(''), { pieces, cost: costOf(pieces, 20_000, 2) })
  const dearest = (count) => [...tried.values()].sort((a, b) => b.cost - a.cost).slice(0, count)
  for (const each of PIECES) attempt([each])
  for (let round = 0; round < rounds; round++) attempt(Array.from({ length: 2 + below(4) }, piece))
  for (let round = 0; round < rounds; round++) {
    const { pieces } = dearest(20)[below(20)]
    attempt(pieces.toSpliced(below(pieces.length + 1), below(2), piece()))
  }
  return dearest(12).map(({ pieces }) => pieces)
}

const SIZE = MB / 4
const KNOWN = [
  ['key=“'],
  ['password="'],
  ['token='],
  ['pwd=a('],
  ['password is a '],
  ['password=§ '],
  ['curl '],
  ['://a:'],
  ['password '],
  ['&@密码-1234\\"§'],
  ['key§secret": `'],
]
const floor = costOf([prose.replaceAll('§', '')], SIZE, 7)
const results = [...KNOWN, ...dearestUnits(Number(process.env.FUZZ_RUNS ?? 1000))].map((pieces) => {
  const [time, larger] = [costOf(pieces, SIZE, 3), costOf(pieces, 4 * SIZE, 2)]
  return { unit: JSON.stringify(pieces.join('')), time, growth: larger / time }
})
for (const { unit, time, growth } of results.sort((a, b) => b.time - a.time)) {
  const detail = `${(SIZE / 1000 / time).toFixed(1)} M characters/s; 4× the text costs ${growth.toFixed(1)}×`
  report(`${unit} repeated / prose`, time / floor, { atMost: 3, detail })
}

/** A value of marks alone is not sought elsewhere, though a second copy agrees with it from every other place. */
function costOfCopy(size) {
  const marks = repeatTo('!@', size)
  return cpuTime(3, () => redact(`password="${marks}"\n${marks}`))
}
report('a long value of marks and its copy: 4× the text', costOfCopy(MB) / costOfCopy(SIZE), { atMost: 8 })
