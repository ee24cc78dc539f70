import assert from 'node:assert/strict'
import { isUtf8 } from 'node:buffer'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { indices, piecesOf } from '../endpoint/support.ts'
import { reported, tableOf } from './support.ts'

const FRAGMENTS = [
  ['\\xf0\\x9f', '\\xa6\\x8a'],
  ['bytes:\\xf0\\x9f', 'bytes:\\xa6\\x8a'],
  ['<0xF0>', '<0x9F><0xA6><0x8A>'],
  ['\ufffd', '\ufffd'],
]

for (const [first, second] of FRAGMENTS) {
  test(`a fox spelled ${first} ${second} stays whole, and b keeps its probability`, () => {
    const b = reported('b', -0.25)
    const last = reported(second, -1, [['x', -2]])
    const apart = tableOf(['a', 'a'], ['', first], ['🦊', last], ['b', b])
    for (const table of [apart, tableOf(['a🦊b', 'a', first, last, b])]) {
      assert.deepEqual(piecesOf(table), ['a', '🦊', '', 'b'])
      assert.deepEqual(
        [0, 1, 2, 3, 4].map((offset) => table.indexAt(offset)),
        [0, 1, 1, 3, -1],
      )
      assert.equal(table.logprob(3), -0.25)
      assert.ok([...table.candidates(1), ...table.candidates(2)].every(({ insertable }) => !insertable))
    }
  })
}

test('characters in a row, each spelled as U+FFFD, keep their own tokens', () => {
  const table = tableOf(['', '\ufffd'], ['狐', '\ufffd'], ['', '\ufffd'], ['狸', '\ufffd'])
  assert.deepEqual(piecesOf(table), ['狐', '', '狸', ''])
})

test('text that only looks like a fragment or a marker is text', () => {
  const pieces = ['\\xf0', '<s>', '\ufffd', '<|end|>']
  assert.deepEqual(piecesOf(tableOf([pieces.join(''), ...pieces])), pieces)
})

test('a control token takes no text', () => {
  assert.deepEqual(piecesOf(tableOf(['ab', 'a', '<｜end▁of▁sentence｜>', 'b'])), ['a', '', 'b'])
})

test('text without tokens belongs to none, though it reads like the next', () => {
  const table = tableOf(['a', 'a'], ['b'], ['b', 'b'], ['?c', 'c'])
  assert.deepEqual(
    [0, 1, 2, 3, 4].map((offset) => table.indexAt(offset)),
    [0, -1, 1, -1, 2],
  )
  assert.deepEqual(
    [0, 1, 3, 5].map((offset) => table.indexFrom(offset)),
    [0, 1, 2, 3],
  )
})

test('a misspelled token does not shift those after it', () => {
  assert.deepEqual(piecesOf(tableOf(['Hello world', ' Hello', ' world'], ['!', 'id:7'])), ['Hello', ' world', '!'])
})

test('a stop string cuts one token short and drops the rest', () => {
  assert.deepEqual(piecesOf(tableOf(['end', 'end'], ['.', '.\n'], ['', 'User', '\n', ''])), ['end', '.'])
})

const spell = (bytes) =>
  isUtf8(bytes)
    ? bytes.toString()
    : Array.from(bytes, (byte) => (byte < 0x80 ? String.fromCharCode(byte) : `\\x${byte.toString(16)}`)).join('')

function cutUp(whole, sizes) {
  const parts = []
  for (let at = 0; at < whole.length; at += parts.at(-1).length) {
    parts.push(whole.slice(at, at + sizes[parts.length % sizes.length]))
  }
  return parts
}

/** The characters whose first byte lies in the first `length` bytes, or with `stream` those that end there. */
const charactersIn = (bytes, length, stream = false) =>
  [...new TextDecoder().decode(bytes.subarray(0, length), { stream })].length

test('however bytes fall into tokens and chunks, and however late the text, a token owns the characters it begins', async () => {
  const characters = fc.array(fc.constantFrom('a', 'a', ' ', '\n', 'é', '狐', '🦊'), { minLength: 1, maxLength: 30 })
  const sizes = fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 1 })
  const property = fc.property(characters, sizes, sizes, fc.nat(8), (text, tokenSizes, chunkSizes, lag) => {
    const bytes = Buffer.from(text.join(''))
    const expected = []
    const chunks = []
    let read = 0
    let sent = 0
    for (const group of cutUp(cutUp(bytes, tokenSizes), chunkSizes)) {
      for (const { length } of group) {
        expected.push(text.slice(charactersIn(bytes, read), charactersIn(bytes, read + length)).join(''))
        read += length
      }
      const ready = charactersIn(bytes, Math.max(0, read - lag), true)
      chunks.push([text.slice(sent, ready).join(''), ...group.map(spell)])
      sent = ready
    }
    assert.deepEqual(piecesOf(tableOf(...chunks, [text.slice(sent).join('')])), expected)
  })
  await fc.assert(property, { seed: 3, numRuns: 2000 })
})

test('tokens that have nothing to do with the text still get ordered ranges inside it', async () => {
  const piece = fc.string({ unit: fc.constantFrom('a', 'b', '🦊', '\ufffd', '\\xf0', '\\x8a', '<s>'), maxLength: 3 })
  const property = fc.property(fc.array(fc.array(piece, { minLength: 1, maxLength: 4 })), (chunks) => {
    const table = tableOf(...chunks)
    const edges = [0, ...indices(table).flatMap((index) => [table.start(index), table.end(index)]), table.text.length]
    assert.deepEqual(
      edges,
      edges.toSorted((a, b) => a - b),
    )
  })
  await fc.assert(property, { seed: 4, numRuns: 2000 })
})

test.run()
