import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { isPrompt, parseLog, surfaceBefore, textOf, toolResultOf } from '../../../src/core/log/index.ts'
import { writeLog } from '../../rig/make-log-writer.ts'
import { eachDelta } from './summary.ts'

const say = (...parts) => [{ type: 'text', parts }]
const call = { type: 'tool-call', id: 'c1', name: 'bash', parts: ['{', '}'] }
const user = (text, kind = 'plugin') => ({ role: 'user', content: [{ type: 'text', text }], source: { kind } })
const texts = (entries) =>
  entries.filter((each) => each.message.role !== 'system').map((each) => textOf(each.message.content))

function turn(log, prompt, reply) {
  log.startTurn(prompt)
  log.startStep()
  const seq = log.reply(say(reply))
  log.endStep()
  log.endTurn()
  return seq
}

for (const format of [0, 2, 4]) {
  const read = (script, header) => parseLog(writeLog({ format, header }, script))

  test(`format ${format}: retries, tools and a cancel become numbered attempts`, () => {
    const log = read((writer) => {
      writer.startTurn('go')
      writer.startStep()
      writer.failedAttempt(say('lo', 'st'))
      writer.wait(300)
      writer.reply([call])
      writer.runTool(call, 'done', 100, true)
      writer.endStep()
      writer.startStep()
      writer.reply(say('a', 'b', 'c'), { cancelled: true })
      writer.endStep()
      writer.endTurn('aborted')
    })
    assert.equal(
      log.attempts.map(({ step, attempt, outcome, blocks, message }) => [
        step,
        attempt,
        outcome,
        blocks[0].text,
        !!message,
      ]),
      [
        [1, 1, 'failed', 'lost', false],
        [1, 2, 'completed', '{}', true],
        [2, 1, 'cancelled', 'abc', true],
      ],
    )
    const [failed, retried] = log.attempts
    assert.is(failed.finish.failure.code, 'TRANSPORT')
    assert.is(retried.firstDeltaTime - retried.time, 300)
    assert.equal(
      [retried.usage.outputTokens, retried.context.contextWindow, retried.blocks[0].name],
      [2, 1_000_000, 'bash'],
    )
    const messages = log.turns[0].messages.map((entry) => entry.message)
    assert.equal(
      messages.filter(isPrompt).map((message) => textOf(message.content)),
      ['go'],
    )
    assert.equal(
      messages.flatMap((message) => toolResultOf(message) ?? []),
      [{ callId: 'c1', content: [{ type: 'text', text: 'done' }], isError: true }],
    )
    assert.is(log.turns[0].end.kind, 'aborted')
  })

  test(`format ${format}: a replacement changes later surfaces only, and no transcript`, () => {
    const log = read((writer) => {
      const end = turn(writer, 'one', '1')
      const start = format >= 3 ? 5 : 4
      const surfaceOp = format >= 3 ? { op: 'replace', startSeq: start, endSeq: end } : { op: 'replace', start, end }
      turn(writer, 'two', '2')
      writer.event('user/message', user('summary'), { surfaceOp })
      turn(writer, 'three', '3')
    })
    assert.equal(
      log.attempts.map((attempt) => texts(surfaceBefore(attempt))),
      [['one'], ['one', '1', 'two'], ['summary', 'two', '2', 'three']],
    )
    assert.equal(texts(log.surface), ['summary', 'two', '2', 'three', '3'])
    assert.equal(texts(log.turns.flatMap((each) => each.messages)), ['one', '1', 'two', '2', 'three', '3'])
  })

  test(`format ${format}: a fork's inherited turns are marked`, () => {
    const seedLength = read((writer) => turn(writer, 'one', '1')).nextSeq
    const script = (writer) => {
      turn(writer, 'one', '1')
      writer.event('session/end-seed', format >= 2 ? { inherited: true } : {})
      turn(writer, 'two', '2')
      writer.event('session/end-seed', {})
    }
    const log = read(script, format >= 2 ? { isSeeded: true } : { seedLength })
    for (const list of [log.turns, log.attempts])
      assert.equal(
        list.map((each) => each.inherited),
        [true, false],
      )
  })
}

test('interleaved blocks keep their own text, and a block without deltas is whole', () => {
  const log = parseLog(
    writeLog({ format: 0 }, (writer) => {
      const chunk = (value) => writer.event('assistant/chunk', { turn: 1, step: 1, chunk: value })
      for (const [index, text] of [
        [3, 'a'],
        [1, 'x'],
        [3, 'b'],
      ])
        chunk({ type: 'text-delta', index, text })
      chunk({ type: 'block-end', index: 0, block: { type: 'reasoning', text: 'at once' } })
    }),
  )
  assert.equal(
    log.blocks.map(({ index, text, whole }) => [index, text, whole]),
    [
      [3, 'ab', false],
      [1, 'x', false],
      [0, 'at once', true],
    ],
  )
  const order = []
  eachDelta(log, (_, text) => order.push(text))
  assert.equal(order, ['a', 'x', 'b'])
})

test('the preset is the last one selected, and an unknown event is a marker', () => {
  const log = parseLog(
    writeLog({ header: { agentPreset: 'standard' } }, (writer) => {
      writer.event('agent-preset/selected', { agentPreset: 'chatmode' })
      writer.event('future/thing', { size: 1 }, { ignorable: true })
    }),
  )
  assert.is(log.presetId, 'chatmode')
  const { kind, type, data, ignorable } = log.entries[1]
  assert.equal([kind, type, data, ignorable], ['marker', 'future/thing', { size: 1 }, true])
})

test('withdrawn images are marked on later surfaces only', () => {
  const log = parseLog(
    writeLog({}, (writer) => {
      turn(writer, 'one', '1')
      writer.event('image/offload', { targets: [{ seq: 5, imageIndexes: [0] }] })
      turn(writer, 'two', '2')
    }),
  )
  assert.equal(
    log.attempts.map((attempt) => surfaceBefore(attempt)[1].offloadedImages),
    [undefined, [0]],
  )
})

test("a block's text is its deltas, whatever the settled message says", () => {
  const run = (...texts) => ({ type: 'text-chunks', index: 0, texts, dt: [0] })
  const stream = [run('a', 'b'), run('c', 'd')]
  for (const text of ['abcd', 'abcde', 'abc', 'abXd', 'cd', '']) {
    const message = { role: 'assistant', content: [{ type: 'text', text }], source: { kind: 'model' } }
    const events = [
      { type: 'session', version: 4, id: 's' },
      { type: 'assistant/message', data: { message, stream }, surfaceOp: 'append' },
    ]
    assert.is(parseLog(events.map((event) => JSON.stringify(event)).join('\n')).blocks[0].text, 'abcd')
  }
})

test.run()
