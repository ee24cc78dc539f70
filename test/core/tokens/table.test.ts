import assert from 'node:assert/strict'
import { test } from 'uvu'
import { displayToken } from '../../../src/core/tokens/display.ts'
import { reported, tableOf } from './support.ts'

const one = (logprob, top = []) => tableOf(['a', reported('a', logprob, top)])

test('candidates are sorted, and hold the sampled token once whether or not it was listed', () => {
  const top = [
    ['1', -2],
    ['__proto__', -0.5],
    ['<|end|>', -3],
  ]
  const expected = [
    { token: '__proto__', logprob: -0.5, sampled: false, insertable: true },
    { token: 'a', logprob: -1.5, sampled: true, insertable: true },
    { token: '1', logprob: -2, sampled: false, insertable: true },
    { token: '<|end|>', logprob: -3, sampled: false, insertable: false },
  ]
  assert.deepEqual(one(-1.5, top).candidates(0), expected)
  assert.deepEqual(one(-1.5, [...top, ['a', -1.5]]).candidates(0), expected)
  assert.deepEqual(one(NaN, [...top, ['a', -1.5]]).candidates(0), expected)
})

test('stand-ins are unknown, and stay out of the mean', () => {
  for (const standIn of [-9999, -3.4e38, -Infinity, Infinity, NaN, 7]) {
    const table = tableOf(['abc', reported('a', -1), reported('b', standIn), reported('c', -3)])
    assert.deepEqual([table.logprob(1), table.entropy(1)], [NaN, NaN])
    assert.deepEqual([table.meanLogprob(), table.meanLogprob(1, 2), table.meanLogprob(1, 9)], [-2, NaN, -3])
  }
})

test('the flattened zero of temperature 0 is not certainty', () => {
  for (const zero of [0, -0]) {
    const table = one(zero, [
      ['b', -9999],
      ['a', zero],
    ])
    assert.deepEqual([table.logprob(0), table.entropy(0), one(zero).logprob(0)], [NaN, NaN, NaN])
    assert.deepEqual(
      table.candidates(0).map(({ token }) => token),
      ['a', 'b'],
    )
  }
})

test('a zero among real probabilities counts, and is never -0', () => {
  assert.equal(one(-0, [['b', -20]]).logprob(0), 0)
  assert.equal(tableOf(['ab', reported('a', -1), reported('b', -0)]).logprob(1), 0)
})

test('logprobs are good to 0.001, and rounding makes nothing certain', () => {
  for (const logprob of [-1e-9, -0.0004, -0.69315, -12.34567, -65]) {
    const kept = one(logprob).logprob(0)
    assert.ok(kept < 0 && Math.abs(kept - logprob) <= 0.001, `${logprob} became ${kept}`)
  }
})

test('entropy counts the unlisted mass as one outcome', () => {
  const quarter = Math.log(0.25)
  const table = one(quarter, [
    ['b', quarter],
    ['c', quarter],
    ['d', -9999],
  ])
  assert.ok(Math.abs(table.entropy(0) - Math.log(4)) < 0.002)
})

test('a label shows what would be invisible, and leaves the rest', () => {
  const labels = [
    [' a\t\r\n', '␣a⇥␍↵'],
    ['', '∅'],
    ['\x1b[0m\x7f', '␛[0m␡'],
    ['\u00a0\u202e\u200d\ufe0f', '⟨U+00A0⟩⟨U+202E⟩⟨U+200D⟩⟨U+FE0F⟩'],
    ['\ud83e', '⟨U+D83E⟩'],
  ]
  for (const [token, label] of labels) assert.equal(displayToken(token), label)
  for (const token of ['__proto__', '1', '狐', '❤️', '👩‍🔬', '<｜end▁of▁sentence｜>'])
    assert.equal(displayToken(token), token)
})

test.run()
