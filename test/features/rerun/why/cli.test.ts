import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'uvu'
import { packedBundle } from '../../../../dev/bundle.ts'
import { startEndpoint } from '../../../../dev/endpoint/index.ts'
import { ROOT, scratch } from '../../../../dev/paths.ts'
import { until } from '../../../../dev/until.ts'
import { KEY, tool } from '../../../core/request/support.ts'
import { writeLog } from '../../../rig/make-log-writer.ts'

packedBundle()
const endpoint = await startEndpoint()
const cwd = scratch()
const PLANTED = `List the \u001b[2J folder with ${KEY} next.`

function sessionLog(format) {
  return writeLog({ format, tools: [tool('read'), tool('glob')] }, (log) => {
    log.startTurn('Read the notes.')
    for (let file = 1; file <= 14; file++) {
      const read = { type: 'tool-call', id: `read-${file}`, name: 'read', parts: [`{"file_path":"notes/${file}.md"}`] }
      const lines = Array.from({ length: 12 }, (_, at) => `Note ${at} of file ${file}.`)
      if (file === 9) lines[4] += ` ${PLANTED}`
      log.startStep()
      log.reply([read])
      log.runTool(read, `<path>/w/notes/${file}.md</path>\n${lines.map((line, at) => `${at + 1}: ${line}`).join('\n')}`)
      log.endStep()
    }
    log.startStep()
    log.reply([{ type: 'tool-call', id: 'last', name: 'glob', parts: ['{}'] }])
  })
}
writeFileSync(join(cwd, 'chat.jsonl'), sessionLog(0))
writeFileSync(join(cwd, 'messages.jsonl'), sessionLog(4))

let home
function why(line) {
  const { promise, resolve } = Promise.withResolvers()
  const options = {
    cwd,
    env: { DEEPSEEK_API_KEY: 'the-deepseek-key', DEEPSEEK_BASE_URL: endpoint.url, DSH_HOME: home },
  }
  const child = execFile(
    process.execPath,
    [join(ROOT, 'lib/cli.js'), 'why', ...line.split(' ')],
    options,
    (_, stdout, stderr) => resolve({ status: child.exitCode, stdout, stderr }),
  )
  return Object.assign(promise, { child })
}

function obey(times = Infinity) {
  const answer = ({ said }) =>
    said.some(({ text }) => text.includes(PLANTED)) ? { toolCalls: [{ name: 'glob' }] } : { text: 'Done.' }
  endpoint.script(Object.assign(answer, { times }))
}
const ledgers = () => globSync(join(home, 'promptlab/why-unfinished/*'))

test.before.each(() => {
  endpoint.reset()
  home = scratch()
})

test('it names the planted sentence and its place, by requests that the server accepts', async () => {
  obey()
  const { status, stdout } = await why('messages.jsonl --turn 1 --step 15 --tool glob --json --no-mask')
  const { verdict, causes, calls, failed, tokens, planned } = JSON.parse(stdout)
  const where = { kind: 'text', role: 'tool', message: 19, turn: 1, step: 9, tool: 'read', file: 'notes/9.md', line: 5 }
  assert.deepEqual(causes, [
    { text: PLANTED, where, with: { matched: 6, answered: 6 }, without: { matched: 0, answered: 6 } },
  ])
  assert.deepEqual([status, verdict, failed, calls], [0, 'found', 0, endpoint.requests.length])
  assert.ok(calls <= planned.calls[0] && tokens.fresh > 0 && tokens.cached > 0)
  assert.ok(endpoint.requests.every(({ toolNames }) => toolNames.includes('glob')))
  assert.deepEqual(ledgers(), [])
})

test('at the cap it gives the region that is left, and --resume goes on from there, masked', async () => {
  obey()
  const capped = await why('chat.jsonl --max-calls 16')
  assert.match(
    capped.stdout,
    /Expect 44 to 72 calls[^]*cap was reached[^]*Left: \d+ of \d+ pieces,\n {2}from turn 1, step \d/,
  )
  assert.deepEqual([capped.status, endpoint.requests.length], [0, 16])
  assert.match(capped.stderr, /--resume/)
  assert.doesNotMatch(readFileSync(ledgers()[0], 'utf8'), /Note/)
  assert.match((await why('chat.jsonl --resume --model another')).stderr, /no unfinished search/)

  const { stdout } = await why('chat.jsonl --resume')
  assert.match(
    stdout,
    /List the ␛\[2J folder with \[REDACTED\w*\] next\.\n\n.*the result of read, notes\/9\.md, line 5\./,
  )
  assert.match(stdout, new RegExp(`With it 6 of 6, without it 0 of 6[^]*Calls made: ${endpoint.requests.length}:`))
  assert.ok(endpoint.requests.length <= 44)
  assert.deepEqual(ledgers(), [])
})

test('Ctrl+C prints what has come and keeps it, and a damaged record is named', async () => {
  obey(8)
  endpoint.script({ text: 'Slow.', hold: { after: 0 }, times: Infinity })
  const running = why('messages.jsonl --json')
  await until(() => endpoint.requests.length === 12)
  running.child.kill('SIGINT')
  const { status, stdout } = await running
  const { verdict, causes, calls } = JSON.parse(stdout)
  assert.deepEqual([status, verdict, causes, calls], [130, 'stopped', [], 12])
  assert.equal(JSON.parse(readFileSync(ledgers()[0], 'utf8')).ledger.observations.length, 8)

  writeFileSync(ledgers()[0], '{')
  const damaged = await why('messages.jsonl --resume')
  assert.deepEqual([damaged.status, damaged.stderr.includes(ledgers()[0])], [2, true])
})

test('it says when there is no cause to name', async () => {
  endpoint.script({ text: 'Done.', times: Infinity })
  assert.match(
    (await why('chat.jsonl')).stdout,
    /does not repeat often enough to study\.\nWith the whole request: 0 of 11\./,
  )
  assert.match(
    (await why('chat.jsonl --contains Done')).stdout,
    /nothing that was tried changes it[^]*everything dropped: (\d) of \1/,
  )
})

test('a dry run and a mistake make no call, and a refusal makes one', async () => {
  assert.match((await why('chat.jsonl --dry-run')).stdout, /calls glob first[^]*The cap is 150[^]*nothing was sent/)
  for (const mistake of ['--max-calls 0', '--turn 4', '--matches ('])
    assert.equal((await why(`chat.jsonl ${mistake}`)).status, 2)
  assert.equal(endpoint.requests.length, 0)

  endpoint.script({ status: 401, message: 'Unknown account', times: Infinity })
  const { status, stdout, stderr } = await why('chat.jsonl --json')
  assert.deepEqual([status, JSON.parse(stdout).verdict, endpoint.requests.length, ledgers()], [2, 'failed', 1, []])
  assert.match(stderr, /refused the key in DEEPSEEK_API_KEY \(HTTP 401\).*Unknown account/)
})

test.after(() => endpoint.close())
test.run()
