import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { test } from 'uvu'
import { installedBundle } from '../../dev/bundle.ts'
import { ROOT } from '../../dev/paths.ts'
import { KEY } from '../core/request/support.ts'
import { writeLog } from '../rig/make-log-writer.ts'

installedBundle()

const PASSWORD = 'hunter' + 2
const SECOND_PROMPT = `Use ${KEY} or ${PASSWORD} \u001b[2J`

function request(format, ...args) {
  const input = writeLog({ format }, (log) => {
    for (const prompt of [`My password is ${PASSWORD}`, SECOND_PROMPT]) {
      log.startTurn(prompt)
      log.startStep()
      log.reply([{ type: 'text', parts: ['OK'] }])
      log.endStep()
      log.endTurn()
    }
  })
  return spawnSync(process.execPath, [join(ROOT, 'lib', 'cli.js'), 'request', '-', ...args], {
    input,
    encoding: 'utf8',
  })
}

test('every log format gives its request, in the layout of its dsh', () => {
  for (const format of [0, 1, 2, 3, 4]) {
    const body = JSON.parse(request(format, '--no-mask').stdout)
    assert.deepEqual(body.messages.at(-1).content, format < 4 ? SECOND_PROMPT : [{ type: 'text', text: SECOND_PROMPT }])
  }
})

test('it picks a step and a layout, and puts its notes on standard error', () => {
  const first = JSON.parse(request(4, '--turn', '1', '--step', '1', '--attempt', '1', '--as', 'neutral').stdout)
  assert.deepEqual([Object.keys(first), first.messages.length], [['config', 'system', 'tools', 'messages'], 1])
  const next = request(0, '--next')
  assert.equal(JSON.parse(next.stdout).messages.at(-1).content, 'OK')
  assert.match(next.stderr, /Not sent[^]*Secrets are masked/)
})

test('neither a secret nor a control character reaches the terminal', () => {
  for (const args of [[], ['--diff']]) {
    const { stdout } = request(0, ...args)
    assert.ok(stdout.includes('Use ') && !stdout.includes(KEY) && !stdout.includes('\u001b'))
  }
  assert.match(
    request(0, '--diff').stdout,
    /The prefix was kept\.[^]*Billed: [^]*@@ message 2 \(assistant\): added\n\+ OK/,
  )
})

test('a change loses a secret whose label is in a message that did not change', () => {
  assert.match(request(4, '--diff').stdout, /\+ Use \[REDACTED_SECRET\] or \[REDACTED_SECRET\] /)
})

test('a step or a layout that is not there is an error that says so', () => {
  for (const [args, message] of [
    [['--turn', '9'], /no request at turn 9/],
    [['--as', 'completion'], /Only a request that Playground Mode or Gemini Mode/],
    [['--as', 'xml'], /--as takes neutral, chat, messages, completion/],
  ]) {
    const { status, stdout, stderr } = request(4, ...args)
    assert.deepEqual([status, stdout], [2, ''])
    assert.match(stderr, message)
  }
})

test.run()
