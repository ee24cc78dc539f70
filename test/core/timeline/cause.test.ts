import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { parseLog } from '../../../src/core/log/index.ts'
import { causeOfParting } from '../../../src/core/request/difference.ts'
import { explain } from '../../../src/core/timeline/cause.ts'
import { compareTapes } from '../../../src/core/timeline/compare.ts'
import { Recorder } from '../../../src/core/timeline/recorder.ts'
import { answered, atLimit, failed, oneTurn, retried, running, sampled, stopped } from './one-turn.ts'

const FULL = 'One two three'
const CALL = { type: 'tool-call', id: 'call', name: 'bash', parts: ['{}'] }

function judge(...texts) {
  const runs = texts.map((text) => new Recorder(parseLog(text)))
  const result = compareTapes(...runs.map((run) => run.update()))
  if (result.verdict === 'same') return ['same', null, null]
  if (result.verdict === 'unknown') return ['undecided', ...result.endings]
  const requests = result.calls && causeOfParting(...result.calls.map(({ take }, at) => runs[at].attempts[take]))
  const { cause, endings } = explain(result, requests)
  return [cause, ...endings]
}

/** Checks both orders of the two runs. */
function expect(a, b, [cause, ofA = null, ofB = null]) {
  assert.equal(judge(a, b), [cause, ofA, ofB])
  assert.equal(judge(b, a), [cause, ofB, ofA])
}

for (const format of [0, 4]) {
  const options = { format }

  test(`format ${format}: an answer that breaks off is explained by what broke it off`, () => {
    for (const words of ['One two', FULL]) {
      expect(answered(FULL), stopped(words, options), ['stopped', null, 'stopped'])
      expect(answered(FULL), failed(words, options), ['failed', null, 'failed'])
      expect(answered(FULL), atLimit(words, options), ['token-limit', null, 'token-limit'])
      expect(answered(FULL), retried(words, FULL, options), ['retried', null, 'retried'])
    }
    expect(answered(FULL), stopped('', options), ['stopped', null, 'stopped'])
    expect(stopped(FULL), stopped('One', options), ['stopped', null, 'stopped'])
    expect(answered(FULL), retried('Lost', FULL, options), ['retried', null, 'retried'])
  })

  test(`format ${format}: runs that end in the same way at the same place are the same`, () => {
    for (const run of [answered, stopped, failed, atLimit]) expect(run(FULL), run(FULL, options), ['same'])
    expect(stopped(''), stopped('', options), ['same'])
    expect(answered(FULL), retried('', FULL, options), ['same'])
  })
}

test('sampling takes two attempts that ended normally on equal requests', () => {
  expect(answered(FULL), answered('One two'), ['sampling'])
  expect(answered(FULL), retried('', 'Uno'), ['sampling'])
  expect(
    answered(FULL),
    oneTurn((log) => log.reply([])),
    ['sampling'],
  )
  expect(answered(FULL), answered('Uno', { tools: [{ name: 'bash' }] }), ['request'])
  expect(answered(FULL), stopped('Uno'), ['unknown', null, 'stopped'])
  expect(answered(FULL), running('Uno'), ['unknown', null, 'running'])
  expect(answered('One'), atLimit(FULL), ['unknown', null, 'token-limit'])
  expect(answered(FULL), answered('Uno').replace('"kind":"stop"', '"kind":"filtered"'), ['unknown', null, 'other'])
})

test('a run that goes on within an attempt is compared with that attempt, not with what the other run did next', () => {
  const said = { type: 'text', parts: ['Hi'] }
  const calling = oneTurn((log) => log.reply([said, CALL]))
  const goingOn = oneTurn((log) => {
    log.reply([said])
    log.endStep()
    log.startStep()
    log.reply([{ type: 'text', parts: ['More'] }])
  })
  expect(calling, goingOn, ['sampling'])
  for (const end of ['open', 'aborted'])
    expect(
      calling,
      oneTurn((log) => (log.reply([said]), end)),
      ['sampling'],
    )
})

test('a stop or a failure between attempts is named too', () => {
  const withTool = (result, isError, end) =>
    oneTurn((log) => (log.reply([CALL]), log.runTool(CALL, result, 10, isError), end))
  expect(withTool('ok', false), withTool('aborted', true, 'aborted'), ['stopped', null, 'stopped'])
  expect(withTool('ok', false), withTool('ok', false, 'aborted'), ['stopped', null, 'stopped'])
  expect(withTool('ok', false), withTool('other', false, 'aborted'), ['input'])
  expect(
    answered(FULL),
    oneTurn(() => 'error'),
    ['failed', null, 'failed'],
  )
  expect(
    answered(FULL),
    oneTurn(() => 'blocked'),
    ['blocked', null, 'blocked'],
  )
  expect(answered(FULL), answered(FULL, { prompt: 'Other' }), ['input'])
})

test('what a run may yet write is no difference, and no sameness either', () => {
  for (const words of ['One', FULL]) expect(answered(FULL), running(words), ['undecided', null, 'running'])
  expect(running(FULL), running(FULL), ['undecided', 'running', 'running'])
  expect(stopped(FULL), running('One'), ['undecided', null, 'running'])
  expect(stopped('One'), running(FULL), ['stopped', 'stopped', null])
})

test('a log that is cut anywhere neither differs from the whole nor is the same', async () => {
  const whole = fc.constantFrom(
    ...[0, 4].flatMap((format) => [
      answered(FULL, { format }),
      retried('Lost', FULL, { format }),
      retried('', FULL, { format }),
    ]),
  )
  const property = fc.property(whole, fc.nat(), (text, pick) => {
    const first = text.indexOf('\n', text.indexOf('turn/start')) + 1
    const [verdict, , ending] = judge(text, text.slice(0, first + (pick % (text.length - first - 1))))
    assert.is(verdict, 'undecided')
    assert.ok(ending === 'running' || ending === 'cut-off')
  })
  await fc.assert(property, { seed: 1, numRuns: 600 })
})

test('each Playground sample has its own ending, though dsh is told of a full stop', () => {
  const base = sampled([['red fox'], ['blue jay']])
  expect(base, sampled([['red fox'], ['blue jay']]), ['same'])
  expect(base, sampled([['red fox'], ['blue', 'stopped']]), ['stopped', null, 'stopped'])
  expect(base, sampled([['', 'failed'], ['blue jay']]), ['failed', null, 'failed'])
  expect(sampled([['red']]), sampled([['red', 'length']]), ['token-limit', null, 'token-limit'])
  expect(base, sampled([['red fox']]), ['request'])
  expect(base, sampled([[''], ['blue']], { isOver: false }), ['undecided', null, 'running'])
  expect(base, sampled([['red'], ['green']], { isOver: false }), ['unknown', null, 'running'])
})

test.run()
