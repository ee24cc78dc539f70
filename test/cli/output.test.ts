import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { chmodSync, existsSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { zip, zstdFrames } from '../core/log/containers.ts'
import { answered, oneTurn } from '../core/timeline/one-turn.ts'
import { CLI, home, run, save, shell } from './command.ts'

const LOG = answered('Hello')
const at = (path) => join(home, path)
const contentOf = (path) => readFileSync(at(path), 'utf8')
save('a.jsonl', LOG)

test('export refuses to replace any log, whatever its name or state', () => {
  const logs = {
    'b.jsonl': LOG,
    'renamed.html': `\uFEFF\r\n${LOG}`,
    packed: Buffer.concat(zstdFrames(LOG)),
    download: zip({ 'session.jsonl': LOG }),
    later: LOG.replace('"version":4', '"version":9'),
    headless: LOG.slice(20),
    wide: Buffer.from(`\uFEFF${LOG}`, 'utf16le'),
  }
  for (const [name, content] of Object.entries(logs)) {
    const { status, stderr } = run(`export a.jsonl -o ${save(name, content)}`)
    assert.equal([status, readFileSync(at(name))], [2, Buffer.from(content)], name)
    assert.match(stderr, `${name} was not written: It is a session log`)
  }
})

test('no link, pipe or redirection leads a write into a log', () => {
  symlinkSync('a.jsonl', at('soft.html'))
  linkSync(at('a.jsonl'), at('hard.html'))
  for (const line of [
    'promptlab export a.jsonl -o soft.html',
    'promptlab export a.jsonl -o hard.html',
    'promptlab export - -o a.jsonl < a.jsonl',
    'cat a.jsonl | promptlab export - -o a.jsonl',
    'promptlab export a.jsonl -o - >> a.jsonl',
    'promptlab export a.jsonl -o /dev/fd/3 3>> a.jsonl',
    'promptlab stats a.jsonl 1<> a.jsonl',
    'promptlab stats missing 2>> a.jsonl',
  ])
    assert.equal([shell(line).status, contentOf('a.jsonl')], [2, LOG], line)
})

test('no new file takes the place of a session’s log', () => {
  save('sessions/p/id/session.jsonl', LOG)
  assert.match(run('export id -o sessions/p/id/session.v4.jsonl').stderr, 'the name of a session log')
  assert.not(existsSync(at('sessions/p/id/session.v4.jsonl')))
})

test('a write that fails half way leaves the old file, and nothing beside it', () => {
  save('full/out.html', 'old')
  const { status, stderr } = shell('ulimit -f 16; promptlab export a.jsonl -o full/out.html')
  assert.is(status, 2)
  assert.match(stderr, 'full/out.html was not written: EFBIG')
  assert.equal([contentOf('full/out.html'), readdirSync(at('full'))], ['old', ['out.html']])
})

test('an earlier export is replaced through its link and keeps its mode; other outputs work as before', () => {
  chmodSync(at(save('earlier.html', 'old')), 0o600)
  symlinkSync('earlier.html', at('latest.html'))
  for (let round = 0; round < 2; round++) assert.is(run('export a.jsonl -o latest.html').status, 0)
  assert.match(contentOf('earlier.html'), /^<!doctype html>.*<\/html>\n$/s)
  assert.equal(
    [lstatSync(at('latest.html')).isSymbolicLink(), statSync(at('earlier.html')).mode & 0o777],
    [true, 0o600],
  )
  assert.is(shell('promptlab export a.jsonl -o /dev/stdout | cat').stdout, contentOf('earlier.html'))
  assert.is(shell('for n in 1 2; do promptlab stats a.jsonl --json >> all.json || exit; done').status, 0)
})

test('an export on standard output holds no control character of the log', () => {
  const escapes = '\x1b]0;owned\x07\x9b2J\x7f\r\u202e'
  const titled = oneTurn((log) => log.event('session/title', { title: escapes }), { prompt: escapes })
  for (const input of [titled, answered(escapes, { id: escapes })]) {
    const { stdout } = run('export - -o -', { input })
    assert.match(stdout, 'owned')
    assert.not.match(stdout, /[\0-\b\v-\x1f\x7f-\x9f\u202e]/)
  }
})

test('a closed standard error changes no exit status', async () => {
  save('torn.jsonl', LOG.slice(0, -9))
  for (const [name, status] of [
    ['missing', 2],
    ['torn.jsonl', 0],
  ]) {
    const child = spawn(process.execPath, [CLI, 'stats', name], { cwd: home, env: { DSH_HOME: home } })
    child.stderr.destroy()
    child.stdout.resume()
    assert.is((await once(child, 'close'))[0], status, name)
  }
})

test('JSON that is nested too deeply is refused by name, and the other commands still work', () => {
  const deep = `${'{"a":'.repeat(10_000)}1${'}'.repeat(10_000)}`
  const call = { type: 'tool-call', id: 'call', name: 'bash', parts: [deep] }
  save(
    'deep.jsonl',
    oneTurn((log) => (log.reply([call]), log.runTool(call, 'ok'))),
  )
  save('schema.jsonl', answered('Bye', { tools: [{ name: 'bash', parameters: 'DEEP' }] }).replace('"DEEP"', deep))
  const cases = {
    'request deep.jsonl --next --as messages': /The call of the tool bash in turn 1, step 1 .* nested over/,
    'request deep.jsonl --next --as messages --no-mask': /nested over/,
    'request schema.jsonl': /The event request\/header .* nested over/,
    'compare a.jsonl schema.jsonl': /nested over/,
  }
  for (const [args, message] of Object.entries(cases)) {
    const { status, stdout, stderr } = run(args)
    assert.equal([status, stdout.length], [2, 0], args)
    assert.match(stderr, message)
  }
  for (const args of [
    'request deep.jsonl',
    'stats deep.jsonl',
    'export deep.jsonl -o -',
    'compare deep.jsonl deep.jsonl',
  ])
    assert.is(run(args).status, 0, args)
})

test.run()
