import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { parseLog } from '../../../src/core/log/index.ts'
import { record, Recorder } from '../../../src/core/timeline/recorder.ts'
import { totalsOf } from '../../../src/core/timeline/stats.ts'
import { writeLog } from '../../rig/make-log-writer.ts'
import { answered, oneTurn, sampled } from './one-turn.ts'

const HOUR = 3_600_000
const HELLO = [{ type: 'text', parts: ['Hel', 'lo'] }]
const tapeOf = (text) => record(parseLog(text))

function turn(log, ms, end = 'completed') {
  log.startTurn('Hi')
  log.startStep()
  log.wait(ms)
  if (end === 'completed') log.reply(HELLO)
  log.endStep()
  log.endTurn(end)
}

test('a fork lasts as long as its own turns, in every format', () => {
  const script = (format) => (log) => {
    turn(log, 5000)
    log.wait(HOUR)
    log.event('session/end-seed', format >= 2 ? { inherited: true } : {})
    log.wait(HOUR)
    turn(log, 700)
  }
  const seedLength = parseLog(writeLog({ format: 0 }, (log) => turn(log, 5000))).nextSeq
  const forks = [writeLog({ format: 0, header: { seedLength } }, script(0)), writeLog({ format: 4 }, script(4))]
  for (const fork of forks) assert.is(totalsOf(tapeOf(fork)).durationMs, 710)
})

test('no wait before, between or after the turns counts as duration', () => {
  const text = writeLog({}, (log) => {
    for (const ms of [200, 300]) {
      log.event('future/thing', {}, { ignorable: true })
      log.wait(HOUR)
      turn(log, ms)
      log.wait(HOUR)
    }
    log.event('future/thing', {}, { ignorable: true })
  })
  assert.is(totalsOf(tapeOf(text)).durationMs, 520)
})

for (const format of [0, 4]) {
  test(`format ${format}: an attempt that was cancelled before its first token is on the tape, with its request`, () => {
    const recorder = new Recorder(
      parseLog(
        writeLog({ format }, (log) => ['completed', 'aborted', 'completed'].forEach((end) => turn(log, 100, end))),
      ),
    )
    const { takes: attempts, cues } = recorder.update()
    assert.equal(
      attempts.map(({ turn, outcome, firstTokenMs }) => [turn, outcome, firstTokenMs]),
      [
        [1, 'completed', 100],
        [2, 'cancelled', null],
        [3, 'completed', 100],
      ],
    )
    assert.equal([recorder.attempts.map(({ turn }) => turn), cues.at(-1).take], [[1, 2, 3], 2])
  })

  test(`format ${format}: so is a retry that was cancelled that early, but not a step that failed before any attempt`, () => {
    const outcomes = (script) =>
      tapeOf(oneTurn(script, { format })).takes.map(({ attempt, outcome }) => `${attempt} ${outcome}`)
    assert.equal(
      outcomes((log) => (log.failedAttempt(HELLO), 'aborted')),
      ['1 failed', '2 cancelled'],
    )
    assert.equal(
      outcomes(() => 'error'),
      [],
    )
  })
}

test('samples are numbered by their place in the run, whichever begins first', () => {
  const samplesOf = (text) =>
    tapeOf(text)
      .cues.slice(1)
      .map(({ sample, text }) => [sample, text])
  assert.equal(samplesOf(sampled([['red'], ['blue']])), [
    [2, 'blue'],
    [1, 'red'],
  ])
  assert.equal(samplesOf(sampled([['red']])), [[0, 'red']])
  assert.equal(samplesOf(answered('Hi')), [[0, 'Hi']])
  assert.equal(samplesOf(oneTurn((log) => log.reply([...HELLO, ...HELLO]))), [
    [0, 'Hello'],
    [0, 'Hello'],
  ])
})

test.run()
