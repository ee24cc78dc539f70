import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { TokenTable } from '../../../src/core/tokens/table.ts'
import { contentsOf } from '../endpoint/support.ts'
import { reported, tableOf } from './support.ts'

const spelling = fc.string({ unit: fc.constantFrom('a', '"', '\n', '🦊', '\\xf0', '\\x8a', '<s>'), maxLength: 2 })
const logprob = fc.oneof(fc.double({ min: -70, max: 0 }), fc.constantFrom(-9999, -Infinity, NaN, -0))
const token = fc.record({ token: spelling, logprob, top: fc.array(fc.record({ token: spelling, logprob })) })
const chunks = fc.array(fc.tuple(spelling, fc.array(token, { maxLength: 3 })))

const overTheWire = (value) => JSON.parse(JSON.stringify(value))

test('increments, overlapping packs and the whole all rebuild the same table', async () => {
  const property = fc.property(chunks, (stream) => {
    const [host, exact, byCount, repeated] = Array.from({ length: 4 }, () => new TokenTable())
    for (const [text, tokens] of stream) {
      host.append(text, tokens)
      exact.appendPacked(overTheWire(host.pack(exact.count, exact.text.length)))
      byCount.appendPacked(overTheWire(host.pack(byCount.count)))
      repeated.appendPacked(overTheWire(host.pack()))
    }
    assert.deepEqual(overTheWire(host.pack()), host.pack())
    for (const page of [exact, byCount, repeated]) assert.deepEqual(contentsOf(page), contentsOf(host))
  })
  await fc.assert(property, { seed: 5, numRuns: 300 })
})

test('a run over a wide vocabulary packs into 8 bytes a candidate, text included', async () => {
  for (const [positions, width] of [
    [256, 5],
    [4096, 5],
    [4096, 20],
  ]) {
    const draws = await fc.sample(fc.noBias(fc.nat(999_999)), { seed: 6, numRuns: positions * width })
    // Zipf's law over 100,000 words.
    const words = draws.map((draw) => ` ${(50_000 + Math.floor(100_000 ** (draw / 1e6))).toString(36)}`)
    const table = new TokenTable()
    for (let at = 0; at < words.length; at += width) {
      const top = words.slice(at, at + width).map((word, rank) => [word, -rank - draws[at + rank] / 1e6])
      table.append(words[at], [reported(...top[0], top)])
    }
    const size = Buffer.byteLength(JSON.stringify(table.pack())) / words.length
    assert.ok(size <= 8, `${positions} × ${width}: ${size} bytes`)
  }
})

test('a foreign value, a later format or a gap is refused', () => {
  const host = tableOf(['ab', 'a', 'b'])
  for (const value of [null, 'text', { ...host.pack(), format: 2 }, { ...host.pack(), from: -1 }, host.pack(1)]) {
    assert.throws(() => new TokenTable().appendPacked(value), /damaged/)
  }
})

test('a damaged pack either reads as a sound table or changes nothing', async () => {
  const host = tableOf([
    'abc',
    'a',
    reported('b', -2, [
      ['a', -1],
      ['zz', -9999],
    ]),
    'c',
  ])
  const { numbers } = host.pack(1)
  let refused = 0
  const property = fc.property(fc.nat(numbers.length), fc.nat(2), fc.string({ maxLength: 3 }), (at, cut, insert) => {
    const page = new TokenTable()
    page.appendPacked(tableOf(['a', 'a']).pack())
    const before = contentsOf(page)
    try {
      page.appendPacked({ ...host.pack(1), numbers: numbers.slice(0, at) + insert + numbers.slice(at + cut) })
    } catch (error) {
      refused++
      assert.match(error.message, /damaged/)
      assert.deepEqual(contentsOf(page), before)
      page.appendPacked(host.pack(1))
      assert.deepEqual(contentsOf(page), contentsOf(host))
    }
    for (const [start, end, candidates] of contentsOf(page).tokens) {
      assert.ok(start <= end && candidates.filter(({ sampled }) => sampled).length === 1)
    }
  })
  await fc.assert(property, { seed: 7, numRuns: 1000 })
  assert.ok(refused > 100)
})

test.run()
