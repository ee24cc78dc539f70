import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import { zstdFrames } from '../core/log/containers.ts'
import { home, run, save } from './command.ts'

const at = (time) => Date.parse(`2027-01-${time}Z`)

/** One turn of one step, whose fresh, cached and output tokens are `n`, `10 n` and `100 n`. */
function turn(number, time, model, n) {
  const usage = n ? { inputTokens: n, cacheReadTokens: 10 * n, outputTokens: 100 * n } : undefined
  const message = { id: `reply-${n}`, role: 'assistant', content: [], source: { kind: 'model' } }
  return [
    ['turn/start', { turn: number }],
    ['step/start', { turn: number, step: 1 }],
    ['request/header', { header: { config: { provider: 'p', model } } }],
    ['assistant/message', { turn: number, step: 1, message, usage }],
    ['turn/end', { turn: number, reason: { kind: 'completed' } }],
  ].map(([type, data]) => ({ type, time: at(time), data }))
}

const forked = { type: 'session/end-seed', data: { inherited: true } }
const folderOf = (id) => `sessions/project/${id}`

function store(id, events, header) {
  const lines = [{ type: 'session', version: 4, id, cwd: '/work', ...header }, ...events.flat()]
  const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('')
  save(`${folderOf(id)}/session.v4.jsonl.zstd`, Buffer.concat(zstdFrames(text)))
}

const tokens = (n) => ({ input: n, cached: 10 * n, output: 100 * n })
const usage = (args = '', env = { TZ: 'UTC' }) => JSON.parse(run(`usage --json ${args}`, { env }).stdout)
const inputs = (...args) => usage(...args).rows.map(({ key, tokens }) => `${key} ${tokens.input}`)

const first = turn(1, '01T23:30', 'flash', 1)
const second = turn(2, '02T08:00', 'flash', 2)
const summary = {
  type: 'compaction/summary',
  time: at('03T09:00'),
  data: { model: 'pro', usage: { inputTokens: 32, cacheReadTokens: 320, outputTokens: 3200 } },
}

test.before.each(() => {
  for (const folder of ['sessions', 'promptlab']) rmSync(join(home, folder), { recursive: true, force: true })
  store('root', [first, turn(2, '03T08:00', 'pro', 16), summary, turn(3, '03T10:00', 'pro', 0)])
  store('fork', [first, forked, second], { parentSession: 'root' })
  store('left', [first, forked, second, forked, turn(3, '02T09:00', 'pro', 4)], { parentSession: 'fork' })
  store('right', [first, forked, second, forked], { parentSession: 'fork' })
  const title = { type: 'session/title', data: { title: '=cmd|"a",\u001b[2J' } }
  store('child', [turn(1, '03T08:30', 'flash', 8), title], { parentSession: 'root', origin: 'subagent' })
})

test('a home is totalled by day, model, session and workspace, and what a fork inherited counts once', () => {
  const report = usage()
  assert.deepEqual([report.tokens, report.calls, report.unreported], [tokens(63), 7, 1])
  assert.deepEqual([report.ofWhich.subagents.tokens, report.ofWhich.compactions.tokens], [tokens(8), tokens(32)])
  assert.deepEqual(inputs(), ['2027-01-01 1', '2027-01-02 6', '2027-01-03 56'])
  assert.deepEqual(inputs('', { TZ: 'Asia/Shanghai' }), ['2027-01-02 7', '2027-01-03 56'])
  assert.deepEqual(inputs('--by model'), ['pro 52', 'flash 11'])
  assert.deepEqual(inputs('--by session'), ['root 49', 'child 8', 'left 4', 'fork 2'])
  assert.deepEqual(inputs('--by workspace'), ['/work 63'])
  const { stdout } = run('usage')
  assert.match(stdout, /^Total +7 +63 +630 +6,300 +91%$/m)
  assert.match(stdout, /Left out, as no log records them: session titles/)
})

test('it still counts once when the parent is deleted or damaged, and a damaged log is named', () => {
  rmSync(join(home, folderOf('fork')), { recursive: true })
  assert.deepEqual(usage().tokens, tokens(63))
  save(`${folderOf('root')}/session.v4.jsonl.zstd`, 'nonsense\n')
  const { status, stdout, stderr } = run('usage --json')
  const report = JSON.parse(stdout)
  assert.deepEqual([status, report.tokens, report.damaged.length], [0, tokens(15), 1])
  assert.match(stderr, /root.session\.v4\.jsonl\.zstd: This is not a dsh session log.*left out/)
})

test('--since and --until go by the time of each call, and bad options are refused', () => {
  assert.deepEqual(inputs('--since 2027-01-02 --until 20270102'), ['2027-01-02 6'])
  assert.deepEqual(inputs('--since 2027-01-03T16:15+08:00'), ['2027-01-03 40'])
  const week = Date.now() - Date.parse(usage('--since 7d').since)
  assert.ok(week >= 6 * 86_400_000 && week <= 7.01 * 86_400_000)
  for (const [args, message] of [
    ['--since 2027-02-30', /--since takes a day/],
    ['--since 2027-01-03 --until 2027-01-01', /later than --until/],
    ['--by year', /--by takes day, model, session, workspace/],
    ['--json --csv', /not both/],
  ]) {
    const { status, stderr } = run(`usage ${args}`)
    assert.equal(status, 2)
    assert.match(stderr, message)
  }
})

test('a title stays text in a spreadsheet and in a terminal', () => {
  const { stdout, stderr } = run('usage --csv --by session')
  const [heading, , child] = stdout.split('\n')
  assert.equal(heading, 'session,calls,input,cached,output,unreported,title,workspace,subagent')
  assert.equal(child, `child,1,8,80,800,0,"'=cmd|""a"",␛[2J",/work,true`)
  assert.match(stderr, /Left out/)
  assert.ok(!run('usage --by session').stdout.includes('\u001b'))
})

test('suggestions and reruns are given apart', () => {
  const period = (time, n) => ({ start: at(time), calls: 2, unreported: 1, tokens: tokens(n) })
  save(
    'promptlab/suggest-usage/a.json',
    JSON.stringify({ format: 1, periods: [period('01T10:00', 1), period('02T10:00', 2)] }),
  )
  save('promptlab/suggest-usage/b.json', '{"format":2}')
  const samples = [{ answer: { usage: { inputTokens: 3, cacheReadTokens: 30, outputTokens: 300 } } }, { failure: {} }]
  save('promptlab/reruns/a.json', JSON.stringify({ format: 1, createdAt: at('02T11:00'), sent: 3, samples }))
  const observations = [{ result: 'matched' }, { result: 'failed' }]
  const ledger = { calls: 2, observations, tokens: { fresh: 2, cached: 20, output: 200 } }
  save('promptlab/searches/a.json', JSON.stringify({ format: 1, startedAt: at('02T11:00'), ledger }))
  const { apart, tokens: total, damaged } = usage('--since 2027-01-02')
  assert.deepEqual(apart, {
    suggestions: { calls: 2, unreported: 1, tokens: tokens(2), knownSince: '2027-01-01' },
    reruns: { calls: 5, unreported: 3, tokens: tokens(5) },
  })
  assert.deepEqual([total, damaged.length], [tokens(62), 1])
})

test('stats gives the tokens of each step and their sum, with subagents and compactions apart', () => {
  const stats = JSON.parse(run('stats root --json').stdout)
  assert.deepEqual(
    stats.steps.map((step) => step.tokens),
    [tokens(1), tokens(16), null],
  )
  assert.deepEqual([stats.tokens, stats.compactionTokens], [tokens(17), tokens(32)])
  assert.deepEqual(
    stats.subagents.map(({ id, tokens }) => [id, tokens]),
    [['child', tokens(8)]],
  )
  assert.match(run('stats left').stdout, /^Total +7 +70 +700$[^]*inherited from the parent: 2 calls, 3 input/m)
})

test('an empty home says where it looked', () => {
  rmSync(join(home, 'sessions'), { recursive: true })
  const { status, stdout, stderr } = run('usage --json')
  assert.deepEqual([status, JSON.parse(stdout).tokens], [0, tokens(0)])
  assert.match(stderr, /no session under/)
})

test.run()
