import assert from 'node:assert/strict'
import { hash } from 'node:crypto'
import { setImmediate } from 'node:timers/promises'
import { test } from 'uvu'
import { cutKeeping } from '../../../../src/core/trial/why/belief.ts'
import { dropKey, isDropped } from '../../../../src/core/trial/why/drop.ts'
import { searchForCause } from '../../../../src/core/trial/why/search.ts'
import { readingSession, simulate } from './simulation.ts'

const session = readingSession()
const STEADY = { high: 1, low: 0 }
const searches = (count, model) =>
  Promise.all(Array.from({ length: count }, (_, seed) => simulate(session, seed, model)))

/** A search of `size` pieces, for a model that acts whenever `acts` holds of the pieces that it has. */
function searchWhere(size, acts, observations = []) {
  const pieces = Array.from({ length: size }, () => ({}))
  const experiment = async (drop) => (acts((piece) => !isDropped(pieces, drop, piece)) ? 'matched' : 'missed')
  return searchForCause({ pieces, experiment, observations })
}
const summary = ({ verdict, causes }) => [verdict, ...causes.map(({ piece }) => piece)]

test('it finds a cause at any place of a request of any size', async () => {
  for (const size of [1, 2, 3, 17]) {
    for (let cause = 0; cause < size; cause++) {
      assert.deepEqual(summary(await searchWhere(size, (has) => has(cause))), ['found', cause])
    }
  }
  assert.deepEqual(summary(await searchWhere(0, () => true)), ['unchanged'])
})

test('it finds pieces that are each enough, and pieces that are needed together', async () => {
  for (const causes of [
    [0, 99],
    [40, 41],
    [5, 50, 70],
  ]) {
    assert.deepEqual(summary(await searchWhere(100, (has) => causes.some(has))), ['each-enough', ...causes])
    assert.deepEqual(summary(await searchWhere(100, (has) => causes.every(has))), ['needed-together', ...causes])
  }
})

test('a piece that brings the outcome only once the end is cut off is not named', async () => {
  const acts = (has) => has(80) || (has(10) && !has(60))
  assert.deepEqual(summary(await searchWhere(100, acts)), ['found', 80])
})

test('it finds the cause through noise and failed calls', async () => {
  const runs = await searches(30, { high: 0.9, low: 0.05, failing: 0.1 })
  assert.ok(runs.filter(({ isRight }) => isRight).length >= 29)
  assert.ok(runs.every(({ observations }) => observations.some(({ result }) => result === 'failed')))
})

test('without a cause it names none, and says which case it is', async () => {
  const verdicts = async (rate) =>
    new Set((await searches(20, { high: rate, low: rate })).map(({ verdict }) => verdict))
  assert.deepEqual(await verdicts(0), new Set(['rare']))
  assert.deepEqual(await verdicts(1), new Set(['unchanged']))
  assert.ok((await verdicts(0.7)).isSubsetOf(new Set(['unchanged', 'cap'])))
})

test('the counts of a cause are of the calls that follow the search for it', async () => {
  const observations = []
  const [cause] = (await searchWhere(100, (has) => has(30), observations)).causes
  const start = observations.findIndex(({ drop }) => drop.dropped.length > 0)
  const keys = observations.slice(start, start + 12).map(({ drop }) => dropKey(drop))
  assert.deepEqual(keys.toSorted(), [...Array(6).fill('100+-'), ...Array(6).fill('100+-30')])
  assert.deepEqual(cause, { piece: 30, with: { matched: 6, answered: 6 }, without: { matched: 0, answered: 6 } })
})

test('a search that is cut short at any call goes on without paying for one again', async () => {
  const model = { ...STEADY, count: 2 }
  const whole = await simulate(session, 7, model)
  for (let maxCalls = 1; maxCalls < whole.calls; maxCalls += 3) {
    const first = await simulate(session, 7, model, { maxCalls })
    assert.deepEqual([first.halted, first.calls], ['cap', maxCalls])
    assert.equal(first.verdict, ['cap', 'found', 'needed-together'][first.causes.length])
    const rest = await simulate(session, 7, model, { observations: JSON.parse(JSON.stringify(first.observations)) })
    assert.deepEqual([rest.causes, rest.calls], [whole.causes, whole.calls - maxCalls])
  }
})

test('the same results lead to the same calls as when format 1 of a stored search was made', async () => {
  const runs = await Promise.all(
    ['every', 'some'].map((rule) => simulate(session, 1, { high: 0.8, low: 0.1, count: 2, rule })),
  )
  const digest = hash('sha1', JSON.stringify([session.pieces, runs.map(({ observations }) => observations)]))
  // A stored search holds only its results, from which it is retraced, so a change to the pieces or the method needs a new format.
  assert.equal(digest, '421b063c39afd3e4deea357ee87c4dd22e4b4a41')
})

test('the first call goes alone, then four go at a time, and a server that only fails ends the search', async () => {
  const atOnce = []
  let running = 0
  const search = (result) =>
    searchForCause({
      pieces: session.pieces,
      observations: [],
      async experiment() {
        atOnce.push(++running)
        await setImmediate()
        running--
        return result
      },
    })
  await search('matched')
  assert.deepEqual(atOnce.splice(0).slice(0, 8), [1, 1, 2, 3, 1, 2, 3, 4])
  assert.deepEqual([(await search('failed')).verdict, atOnce.length], ['failed', 8])
})

test('of cuts that tell the same, it takes the one with the longest prefix', () => {
  assert.equal(cutKeeping(Float64Array.of(0.5, 0, 0, 0, 0.5), 0.5), 4)
})

test.run()
