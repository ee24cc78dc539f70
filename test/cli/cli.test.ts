import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { ROOT } from '../../dev/paths.ts'
import { zip, zstdFrames } from '../core/log/containers.ts'
import { scriptedRun } from '../core/timeline/scripted-run.ts'
import { makeLog } from '../rig/make-log.ts'
import { CLI, home, run, save } from './command.ts'

const ESCAPES = '\x1b]0;owned\x07\x1b[2J\x9b1m\rx\u202e'
save('a.jsonl', scriptedRun())
save('escapes.jsonl', scriptedRun({ prompt: ESCAPES, tool: ESCAPES, result: ESCAPES, answer: [...ESCAPES] }))

test('replay tells the whole session', () => {
  const { stdout, status } = run('replay a.jsonl --instant')
  assert.is(status, 0)
  assert.match(
    stdout,
    /^prompt turn 1\nList the files\n\ntext 1\.1\nLost\n\nattempt failed.*tool call bash 1\.1 #2.*a\.txt.*files 🦊\..*cancelled/s,
  )
})

test('replay waits as long as the session did, less what is compressed', () => {
  const started = performance.now()
  assert.is(run('replay a.jsonl --only reasoning --speed 4 --max-pause 1s').stdout, 'I should look')
  assert.ok(performance.now() - started >= (200 + 10 + 900 + 1000) / 4)
})

test('--only into a pipe prints exactly those deltas', () => {
  const only = (kind, file = 'a.jsonl') => run(`replay ${file} --only ${kind} --instant`).stdout
  assert.equal([only('text'), only('tools')], ['LostThere are two files 🦊.有两个', '{"command":"ls"}'])
  assert.is(only('text', 'escapes.jsonl'), `Lost${ESCAPES}有两个`)
})

test('--frames lists the first frames with their times', () => {
  assert.is(
    run('replay a.jsonl --frames 3 --speed 2').stdout,
    '1\t0.000\tprompt\t"List the files"\n2\t0.100\ttext\t"Lo"\n3\t0.105\ttext\t"st"\n',
  )
})

test('no control character of a log reaches the terminal', () => {
  for (const args of [
    'replay escapes.jsonl --instant',
    'replay escapes.jsonl --frames 99',
    'compare escapes.jsonl a.jsonl',
    'compare escapes.jsonl a.jsonl --json',
  ]) {
    const { stdout } = run(args)
    assert.match(stdout, 'owned')
    assert.not.match(stdout, /[\x07\x1b\x9b\r\u202e]/, args)
  }
})

test('colour is for terminals, and NO_COLOR turns it off', () => {
  assert.match(run('stats a.jsonl', { env: { FORCE_COLOR: '1' } }).stdout, '\x1b[1m')
  assert.not.match(run('stats a.jsonl', { env: { NO_COLOR: '1' } }).stdout, '\x1b')
})

test('stats gives a table, and JSON with the delta counts', () => {
  assert.match(run('stats a.jsonl').stdout, /1\.1 #2 +completed +400 ms +6 +2 +2 +3 s +1\.5 s\n/)
  const { deltas, steps, longestStalls } = JSON.parse(
    run('stats - --json', { input: zip({ 'session.jsonl': scriptedRun() }) }).stdout,
  )
  assert.equal(
    [deltas, steps.length, longestStalls[0]],
    [{ text: 9, reasoning: 3, tools: 3 }, 4, { turn: 1, step: 1, attempt: 2, ms: 3000 }],
  )
})

test('compare exits 0, 1 or 2, and says why the runs parted', () => {
  const other = (text, flags = '') => run(`compare a.jsonl - ${flags}`, { input: text })
  const changed = scriptedRun({ answer: ['There are three'] })
  assert.is(other(Buffer.concat(zstdFrames(scriptedRun({ format: 0, id: 'x' })))).status, 0)
  assert.is(other(changed).status, 1)
  assert.match(
    other(changed).stdout,
    /A: step 1\.2, text, character 12\n.*\[-two files 🦊\.-\]\{\+three\+\}.*parted in sampling/s,
  )
  const { same, difference, cause, request } = JSON.parse(
    other(changed.replace('"model":"deepseek-v4-flash"', '"model":"pro"'), '--json').stdout,
  )
  assert.equal(
    [same, difference.b.offset, difference.b.text, cause, request.name],
    [false, 11, 'hree', 'request', 'model'],
  )
  for (const unreadable of ['', 'no log', scriptedRun().slice(0, -9)])
    assert.equal([other(unreadable).status, other(unreadable).stdout], [2, ''])
})

test('export writes the chosen turns, and never over the log', () => {
  assert.is(run('export a.jsonl -o out.html --turns 2').status, 0)
  const html = readFileSync(join(home, 'out.html'), 'utf8')
  assert.equal([html.includes('再说一遍'), html.includes('List the files')], [true, false])
  assert.match(run('export a.jsonl -o ./a.jsonl').stderr, 'It is a session log')
  assert.is(readFileSync(join(home, 'a.jsonl'), 'utf8'), scriptedRun())
})

test('a session is listed, and found by id or folder in its newest format', () => {
  save('sessions/--p--/id~003A1/session.jsonl', makeLog({ deltas: 5, format: 0, id: 'id:1' }))
  save(
    'sessions/--p--/id~003A1/session.v4.jsonl.zstd',
    Buffer.concat(zstdFrames(makeLog({ deltas: 30_000, id: 'id:1' }))),
  )
  save('sessions/--p--/broken/session.jsonl', 'x')
  const { stdout, stderr } = run('list')
  assert.match(stdout, /\nid:1 +\d{4}-\d\d-\d\d \d\d:\d\d +\/home\/dev\/project\n$/)
  assert.match(stderr, 'broken: This is not a dsh session log')
  for (const name of ['id:1', 'sessions/--p--/id~003A1'])
    assert.is(JSON.parse(run(`stats ${name} --json`).stdout).logFormat, 4)
})

test('a list shows the last whole title, and takes no other text for one', () => {
  const rows = [
    { type: 'session', version: 4, id: 'titled' },
    { type: 'session/title', data: { title: 'Fallback' } },
    { type: 'session/title', data: { title: '梨树 "in" bloom' } },
    { type: 'plugin/note', data: { about: 'session/title', title: 'Not one' } },
    { type: 'plugin/note', data: { text: '{"type":"session/title","data":{"title":"Quoted"}}' } },
  ]
  const text = `\uFEFF${rows.map((row) => JSON.stringify(row)).join('\r\n')}\r\n{"type":"session/title","data":{"title":"To`
  save('other/sessions/p/plain/session.jsonl', text)
  save('other/sessions/p/packed/session.jsonl.zstd', Buffer.concat(zstdFrames(text, 2)))
  const listed = JSON.parse(run('list --json', { env: { DSH_HOME: join(home, 'other') } }).stdout)
  assert.equal(
    listed.map(({ id, title }) => `${id}: ${title}`),
    Array(2).fill('titled: 梨树 "in" bloom'),
  )
})

test('a list takes a new name from either of dsh’s caches, but not from another session with that id', () => {
  const cached = (val, createdAt = 7) => ({ identity: { createdAt, cwd: '/p' }, rows: { title: { val } } })
  const ids = ['in-both', 'in-one', 'reused', 'untitled', 'damaged']
  for (const id of ids) {
    const header = JSON.stringify({ type: 'session', version: 4, id, createdAt: 7, cwd: '/p' })
    save(`renamed/sessions/p/${id}/session.jsonl`, `${header}\n{"type":"session/title","data":{"title":"First"}}\n`)
  }
  const sessions = {
    'in-both': cached('Old'),
    'in-one': cached('梨树'),
    reused: cached('X', 6),
    untitled: cached(null),
  }
  save('renamed/storages/session_projcache.json', JSON.stringify({ tables: { sessions } }))
  save('renamed/storages/session_projcache/sessions/in-both.json', JSON.stringify({ record: cached('New') }))
  save('renamed/storages/session_projcache/sessions/damaged.json', '{"rec')
  const listed = JSON.parse(run('list --json', { env: { DSH_HOME: join(home, 'renamed') } }).stdout)
  assert.equal(
    ids.map((id) => listed.find((session) => session.id === id).title),
    ['New', '梨树', 'First', 'First', 'First'],
  )
})

test('a torn log plays with a notice', () => {
  const { status, stdout, stderr } = run('replay - --instant', { input: scriptedRun().slice(0, -9) })
  assert.equal([status, stdout.includes('有两个')], [0, true])
  assert.match(stderr, /standard input: The log is cut off at line \d+/)
})

test('trouble is a message on standard error, with status 2', () => {
  const cases = {
    '': /Name a command/,
    constructor: /no command "constructor"/,
    stats: /Usage: promptlab stats LOG/,
    'stats missing': /missing: No such file/,
    'stats sessions': /holds no session log/,
    'stats a.jsonl --wrong': /--wrong/,
    'replay a.jsonl --speed 0': /--speed/,
    'replay a.jsonl --max-pause soon': /--max-pause/,
    'replay a.jsonl --only all': /text, reasoning, tools/,
    'export a.jsonl': /-o FILE/,
    'export a.jsonl -o no/such/folder.html': /no such file/,
  }
  for (const [args, message] of Object.entries(cases)) {
    const { status, stdout, stderr } = run(args)
    assert.equal([status, stdout], [2, ''], args)
    assert.match(stderr, message)
    assert.not.match(stderr, /\n +at /)
  }
})

test('--help and --version answer on standard output', () => {
  assert.match(run('--help').stdout, /replay LOG.*compare A B/s)
  assert.match(run('replay --help').stdout, '--max-pause')
  assert.is(run('--version').stdout.trim(), JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).version)
})

test('a closed pipe ends it quietly', async () => {
  const child = spawn(
    process.execPath,
    [CLI, 'replay', save('long.jsonl', makeLog({ deltas: 100_000 })), '--instant'],
    { cwd: home },
  )
  let stderr = ''
  child.stderr.on('data', (data) => (stderr += data))
  child.stdout.once('data', () => child.stdout.destroy())
  assert.equal([(await once(child, 'close'))[0], stderr], [0, ''])
})

test.run()
