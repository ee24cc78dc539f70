import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { formatStop, parseStops } from '../../../src/core/endpoint/stops.ts'

const text = fc.string({ unit: fc.constantFrom('\\', 'n', 't', 'x', '\n', '\t', ' ', '🦊'), minLength: 1 })

test('the three escapes are read, left to right', () => {
  assert.deepEqual(parseStops(['\\nUser\\n', '\\t', '\\\\n', '\\\\\\n']), ['\nUser\n', '\t', '\\n', '\\\n'])
})

test('an unknown escape and a last backslash stay', () => {
  assert.deepEqual(parseStops(['\\d+', 'C:\\', '\\r']), ['\\d+', 'C:\\', '\\r'])
})

test('empty rows are dropped, and blank ones kept', () => {
  assert.deepEqual(parseStops(['', ' ', '', '\n']), [' ', '\n'])
})

test('any stop is written on one line and read back unchanged', async () => {
  const property = fc.property(text, (stop) => {
    assert.doesNotMatch(formatStop(stop), /[\n\t]/)
    assert.deepEqual(parseStops([formatStop(stop)]), [stop])
  })
  await fc.assert(property, { seed: 1, numRuns: 1000 })
})

test.run()
