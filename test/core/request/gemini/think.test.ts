import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { closeThought, ThinkSplitter } from '../../../../src/core/request/gemini/think.ts'

function split(chunks) {
  const splitter = new ThinkSplitter()
  const parts = { reasoning: '', text: '' }
  for (const { type, text } of [...chunks.flatMap((chunk) => splitter.push(chunk)), ...splitter.flush()]) {
    parts[type] += text
  }
  return parts
}

test('the thought is taken out, one character at a time too', () => {
  const answer = '<think>\na < b\n</think>\n\nSo </think> is a tag.'
  const parts = { reasoning: 'a < b\n', text: 'So </think> is a tag.' }
  assert.deepEqual(split([answer]), parts)
  assert.deepEqual(split([...answer]), parts)
})

test('a tag in the middle of an answer is text', () => {
  assert.deepEqual(split(['Use <think>', 'x</think>']), { reasoning: '', text: 'Use <think>x</think>' })
})

test('an answer that ends inside a tag loses nothing', () => {
  assert.deepEqual(split(['<thi']), { reasoning: '', text: '<thi' })
  assert.deepEqual(split(['<think>a</thi']), { reasoning: 'a</thi', text: '' })
})

test('only what may become the closing tag is held back', () => {
  assert.deepEqual(new ThinkSplitter().push('<think>1 < 2 </'), [{ type: 'reasoning', text: '1 < 2 ' }])
})

test('any chunks give what one pattern reads from the whole answer', async () => {
  const atom = fc.constantFrom('<think>', '</think>', '<', '</', 'think>', '</thi', ' ', '\n', 'a', '思')
  const answers = fc.tuple(fc.constantFrom('', '<think>', '\n<think>'), fc.string({ unit: atom, maxLength: 12 }))
  const property = fc.property(
    answers,
    fc.iterator(fc.integer({ min: 1, max: 9 }), { minLength: Infinity }),
    (parts, sizes) => {
      const answer = parts.join('')
      const chunks = []
      for (let rest = answer; rest; rest = rest.slice(chunks.at(-1).length))
        chunks.push(rest.slice(0, sizes.next().value))
      const match = /^\s*<think>\s*(.*?)(?:<\/think>\s*(.*))?$/s.exec(answer)
      assert.deepEqual(split(chunks), { reasoning: match?.[1] ?? '', text: match ? (match[2] ?? '') : answer })
    },
  )
  await fc.assert(property, { seed: 4, numRuns: 2000 })
})

test('only an open thought is closed', () => {
  assert.equal(closeThought('<think>\nhm'), '<think>\nhm\n</think>')
  assert.equal(closeThought('<think>\nhm\n'), '<think>\nhm\n</think>')
  for (const whole of ['<think>a</think>b', 'plain', 'about <think>']) assert.equal(closeThought(whole), whole)
})

test.run()
