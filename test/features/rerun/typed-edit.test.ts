import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { asShown, changedRange, withTyping } from '../../../client/features/rerun/typed-edit.ts'
import { splicedText } from '../../../src/core/trial/edit.ts'

const textOf = (...units) => fc.string({ unit: fc.constantFrom('a', 'b', '狐', '🦊', '🦁', '\n', ...units) })

test('the edit that is sent gives exactly what the text area shows', () => {
  const property = fc.property(textOf('\r\n'), textOf(), (recorded, typed) => {
    const sent = splicedText(recorded, [changedRange(recorded, withTyping(recorded, typed))])
    assert.equal(asShown(sent), typed)
  })
  fc.assert(property, { seed: 17, numRuns: 2000 })
})

test('carriage returns outside the change stay', () => {
  assert.equal(withTyping('a\r\nb\nc\r\nd', 'a\nB\nc\nd'), 'a\r\nB\nc\r\nd')
  assert.equal(withTyping('a\r\nb\r\nc', 'a\nbc'), 'a\r\nbc')
})

test.run()
