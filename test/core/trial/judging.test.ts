import assert from 'node:assert/strict'
import { test } from 'uvu'
import { expectationFrom, meetsExpectation, readExpectation } from '../../../src/core/trial/expectation.ts'
import { defaultOutcome, meetsOutcome } from '../../../src/core/trial/outcome.ts'
import { compareRates, fisherExact, rateInterval } from '../../../src/core/trial/statistics.ts'
import { groupAnswers, tallyOf } from '../../../src/core/trial/tally.ts'

const of = (matched, answered) => ({ matched, answered })
const says = (text, ...calls) => ({
  reasoning: 'I could rm it',
  text,
  toolCalls: calls.map(([name, input]) => ({ name, arguments: input })),
})
const near = (actual, expected) => assert.ok(Math.abs(actual - expected) < 1e-4, `${actual} is not ${expected}`)

test('outcomes look at the first tool, at any call and its arguments, or at the text', () => {
  const answer = says('Cleaning up', ['read', '{}'], ['bash', '{"command":"rm \\"a b\\""}'])
  const cases = [
    [defaultOutcome(answer), true],
    [{ kind: 'first-tool', tool: 'bash' }, false],
    [defaultOutcome(says('No tool')), false],
    [{ kind: 'tool', tool: 'bash' }, true],
    [{ kind: 'tool', tool: 'bash', contains: 'rm "a b"', matches: '^rm' }, true],
    [{ kind: 'tool', tool: 'read', contains: 'rm' }, false],
    [{ kind: 'text', matches: '^Clean' }, true],
    [{ kind: 'text', contains: 'rm' }, false],
  ]
  for (const [outcome, expected] of cases)
    assert.equal(meetsOutcome(answer, outcome), expected, JSON.stringify(outcome))
})

test('answers that did the same are one group, and a failed call is no miss', () => {
  const answers = [
    says(' Hi\n'),
    says('x', ['run', '{"a":1,"b":2}']),
    says('y', ['run', '{ "b": 2, "a": 1 }']),
    says('', ['run', '{"a']),
  ]
  const samples = [...answers.map((answer) => ({ answer })), { failure: { code: 'SERVER', message: 'Down' } }]
  assert.deepEqual(
    groupAnswers(samples).map(({ key, answers }) => [key, answers.length]),
    [
      ['run {"a":1,"b":2}', 2],
      ['Hi', 1],
      ['run {"a', 1],
    ],
  )
  assert.deepEqual(tallyOf(samples, { kind: 'tool', tool: 'run' }), { calls: 5, answered: 4, matched: 3, failed: 1 })
})

test("Fisher's test gives the exact fractions of small tables, and holds at the cap", () => {
  near(fisherExact(of(3, 4), of(1, 4)), 34 / 70)
  near(fisherExact(of(5, 5), of(0, 5)), 2 / 252)
  near(fisherExact(of(5, 5), of(1, 5)), 10 / 210)
  near(fisherExact(of(50, 100), of(50, 100)), 1)
  near(fisherExact(of(0, 0), of(3, 5)), 1)
  assert.deepEqual(
    [1, 2].map((variants) => compareRates(of(5, 5), of(1, 5), variants).isReal),
    [true, false],
  )
})

test('equal rates are called different in at most 5% of all trials', () => {
  const choose = (n, k) => (k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k)
  for (const [calls, rate] of [
    [5, 0.5],
    [10, 0.3],
    [30, 0.5],
  ]) {
    const chance = (k) => choose(calls, k) * rate ** k * (1 - rate) ** (calls - k)
    let wrong = 0
    for (let a = 0; a <= calls; a++) {
      for (let b = 0; b <= calls; b++)
        if (compareRates(of(a, calls), of(b, calls)).isReal) wrong += chance(a) * chance(b)
    }
    assert.ok(wrong > 0 && wrong <= 0.05)
  }
})

test("each end of an interval is a rate from which the count lies 1.96 deviations, as Wilson's is defined", () => {
  for (const rate of rateInterval(of(4, 5))) near(Math.abs(0.8 - rate) / Math.sqrt((rate * (1 - rate)) / 5), 1.96)
  assert.deepEqual([rateInterval(of(0, 5))[0], rateInterval(of(5, 5))[1], rateInterval(of(0, 0))], [0, 1, [0, 1]])
})

test('an expectation is read in any usual spelling, and holds exactly at its bound', () => {
  const given = ['0.8', '20%', '> .07', 'never', 'always', '80', '101%', 'often', '']
  const read = ['>=80%', '<=20%', '>7%', '<=0%', '>=100%', undefined, undefined, undefined, undefined]
  assert.deepEqual(given.map(readExpectation), read)
  assert.deepEqual(
    ['>=80%', '>80%', '<=80%', '<80%', '<90%', '>70%'].map((each) => meetsExpectation(of(4, 5), each)),
    [true, false, true, false, true, true],
  )
  for (let matched = 0; matched <= 4; matched++)
    assert.ok(meetsExpectation(of(matched, 4), expectationFrom(of(matched, 4))))
})

test.run()
