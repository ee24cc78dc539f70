import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { TokenTable } from '../../../src/core/tokens/table.ts'
import { contentsOf, indices, piecesOf } from '../endpoint/support.ts'
import { reported, tableOf } from './support.ts'

const withOthers = (token, ...others) =>
  reported(
    token,
    -0.5,
    others.map((other, at) => [other, -2 - at]),
  )

/** What choosing each alternative of the first token would insert, or `null` where it cannot be chosen. */
const choicesIn = (table) =>
  table
    .candidates(0)
    .filter(({ sampled }) => !sampled)
    .map(({ token, insertable }) => (insertable ? token : null))

const SPELLINGS = [
  ['SentencePiece', ' owl', ['▁owl', '▁cat', '<0x0A>', '▁▁', '▁é', '<0xE2>'], [' cat', '\n', '  ', ' é', null]],
  ['byte-level BPE', ' owl', ['Ġowl', 'Ġcat', '.ĊĊ', 'Ã©', 'ĠçĭĲ', 'âĢ'], [' cat', '.\n\n', 'é', ' 狐', null]],
  ['a first token without a space', 'owl', ['owl', '▁cat', 'Ġcat', '<0x0A>'], [' cat', ' cat', '\n']],
  ['a sampled token that alone is decoded', ' owl', [' owl', 'Ġcat', 'Ã©'], [' cat', 'é']],
  ['a control token', ' owl', ['▁owl', '<｜end▁of▁sentence｜>', '</s>'], [null, null]],
  ['plain text with a real ▁', '▁', ['▁', '▁▁', '▂'], ['▁▁', '▂']],
  ['plain text with a real Ġ', 'Ġ', ['Ġ', 'Ċ', 'é'], ['Ċ', 'é']],
  ['plain text by its alternatives', ' il', [' il', ' ta', 'Ġ', '▁', 'Ã©'], [' ta', 'Ġ', '▁', 'Ã©']],
  ['plain text with accents', 'a', ['a', 'é', 'č', 'Ã'], ['é', 'č', 'Ã']],
  ['token numbers', ' owl', ['token_id:7', 'token_id:8'], [null]],
]

for (const [name, text, tokens, choices] of SPELLINGS) {
  test(`alternatives are read as text: ${name}`, () => {
    const table = tableOf([text, withOthers(...tokens)])
    const stored = new TokenTable()
    stored.appendPacked(table.pack())
    assert.deepEqual([piecesOf(table), choicesIn(table), choicesIn(stored)], [[text], choices, choices])
  })
}

test('a later token can show how an earlier one is spelled', () => {
  assert.deepEqual(choicesIn(tableOf(['a', withOthers('a', 'Ã©')], ['\n', 'Ċ'])), ['é'])
})

test('tokens in vocabulary spelling find their text, in one chunk or in many', () => {
  const pieces = [' an', ' owl', '\n', ' é', '🦊', '', '雨', '', '!']
  const texts = [' an', ' owl', '\n', ' é', '', '🦊', '', '雨', '!']
  const sentencePiece = ['▁an', '▁owl', '<0x0A>', '▁é', '<0xF0>', '<0x9F><0xA6><0x8A>', '<0xE9>', '<0x9B><0xA8>', '!']
  const byteLevel = ['Ġan', 'Ġowl', 'Ċ', 'ĠÃ©', 'ðŁ', '¦Ĭ', 'é', 'Ľ¨', '!']
  for (const tokens of [sentencePiece, byteLevel]) {
    assert.deepEqual(piecesOf(tableOf([texts.join(''), ...tokens])), pieces)
    assert.deepEqual(piecesOf(tableOf(...texts.map((text, at) => [text, tokens[at]]))), pieces)
  }
})

for (const parts of [
  ['', '', '“'],
  ['\ufffd', '\ufffd', '“'],
  ['\\xe2', '\\x80', '\\x9c'],
  ['<0xE2>', '<0x80>', '<0x9C>'],
  ['â', 'Ģ', 'ľ'],
]) {
  test(`a character in the tokens ${JSON.stringify(parts)} has their joint probability`, () => {
    const tokens = [
      reported(parts[0], -2, [['A', -0.3]]),
      reported(parts[1], -0.1),
      reported(parts[2], -0.01, [['”', -5]]),
    ]
    const apart = tableOf(['', tokens[0]], ['', tokens[1]], ['“', tokens[2]], ['b', 'b'])
    for (const table of [apart, tableOf(['“b', ...tokens, 'b'])]) {
      const owner = table.indexAt(0)
      assert.deepEqual(
        table.candidates(owner).map(({ token, logprob }) => [token, logprob]),
        [
          ['A', -0.3],
          ['“', -2.11],
        ],
      )
      const known = indices(table).filter((index) => !Number.isNaN(table.logprob(index)))
      assert.deepEqual(
        known.map((index) => [piecesOf(table)[index], table.logprob(index)]),
        [
          ['“', -2.11],
          ['b', -1],
        ],
      )
      assert.equal(table.meanLogprob().toFixed(4), '-0.7775')
    }
  })
}

test('a character has no probability if one of its parts has none', () => {
  const table = tableOf(['“', reported('', -9999), reported('“', -0.01)])
  assert.equal(table.logprob(table.indexAt(0)), NaN)
})

test('a token spelled as nothing lends no probability to plain text', () => {
  const table = tableOf(['a', reported('', -2), reported('a', -0.5)])
  assert.deepEqual([table.logprob(0), table.logprob(1)], [-2, -0.5])
})

test('tokens that come after their text are placed as if they had come with it', async () => {
  const word = fc.constantFrom(' owl', ' slept', ',', '\n', ' 狐', '🦊', 'ing')
  const spell = fc.constantFrom(
    (text) => text,
    (text) => text.replace(' ', '▁'),
  )
  const words = fc.uniqueArray(word, { minLength: 1 })
  const property = fc.property(words, fc.nat(7), spell, fc.boolean(), (texts, lag, spelling, endsWithText) => {
    const tokens = texts.map((text, at) => reported(spelling(text), -1 - at))
    const chunks = texts.map((text, at) => [text, ...(at >= lag ? [tokens[at - lag]] : [])])
    const rest = tokens.slice(Math.max(0, texts.length - lag))
    if (endsWithText) chunks.at(-1).push(...rest)
    else chunks.push(['', ...rest])
    assert.deepEqual(contentsOf(tableOf(...chunks)), contentsOf(tableOf([texts.join(''), ...tokens])))
  })
  await fc.assert(property, { seed: 5, numRuns: 500 })
})

test('late tokens are placed though the first is spelled unlike its text', () => {
  assert.deepEqual(piecesOf(tableOf(['Owls'], [' slept'], ['', ' Owls', ' slept'])), ['Owls', ' slept'])
})

test('late tokens reach a reader that has the text already', () => {
  const [table, reader] = [tableOf([' owl'], [' slept']), new TokenTable()]
  reader.appendPacked(table.pack())
  table.append('', [reported(' owl', -0.5), reported(' slept', -0.7)])
  reader.appendPacked(table.pack(reader.count, reader.text.length))
  assert.deepEqual(contentsOf(reader), contentsOf(table))
  assert.deepEqual([reader.logprob(0), reader.logprob(1)], [-0.5, -0.7])
})

test.run()
