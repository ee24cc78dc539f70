import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { acceptance, boundOutcomes, parseOutcomes } from '../../../src/features/suggest/outcomes.ts'
import { jsonBytes } from '../../../src/features/suggest/sizes.ts'

const LIMITS = { maxLocalOutcomes: 50, maxLocalOutcomesBytes: 131072, maxCandidateBytes: 4096 }
const outcome = (more) => ({ sessionId: 's', action: 'submitted', origin: 'manual', at: 1, ...more })

test('damaged storage costs only the damaged records', () => {
  for (const json of [null, '', '[{', '{}', '"text"']) assert.equal(parseOutcomes(json), [])
  assert.equal(parseOutcomes(JSON.stringify([null, outcome({ at: 'x' }), outcome(), 3])), [outcome()])
})

test('keeps the newest outcomes within the count and the size', () => {
  const many = (finalText) => Array.from({ length: 80 }, (_, at) => outcome({ at, finalText }))
  assert.is(boundOutcomes(many('short'), LIMITS)[0].at, 30)
  const large = boundOutcomes(many('长'.repeat(9000)), LIMITS)
  assert.ok(jsonBytes(large) <= LIMITS.maxLocalOutcomesBytes)
  assert.is(large.at(-1).at, 79)
  assert.equal(boundOutcomes(many('short'), { ...LIMITS, maxLocalOutcomes: 0 }), [])
})

test('the acceptance rate is over the suggestions that were shown', () => {
  const outcomes = [
    outcome({ finalText: 'no suggestion was shown' }),
    outcome({ originalText: 'typed over' }),
    outcome({ origin: 'suggestion-exact', action: 'cycled' }),
    outcome({ origin: 'suggestion-exact' }),
    outcome({ origin: 'suggestion-edited' }),
  ]
  assert.equal(acceptance(outcomes), { offered: 4, accepted: 2 })
})

test.run()
