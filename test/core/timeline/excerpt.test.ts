import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { excerptText, maskedExcerpt, secretsIn } from '../../../src/core/timeline/excerpt.ts'

const KEY = ['sk', 'ZQXJ7KWVZQ4XJKW9VZQXJ2KWVZQXJK8W'].join('-')
const PART_OF_KEY = /[A-Z\d]|sk/

const cut = (text, from, to, secrets) => excerptText(maskedExcerpt(text, from, to, secrets))

test('no cut shows any part of a secret, not even in a run that was stopped inside it', async () => {
  const text = `use ${KEY} and then stop`
  const offset = fc.nat(text.length)
  const property = fc.property(offset, offset, offset, (length, from, to) => {
    const pair = [text, text.slice(0, length)]
    const secrets = secretsIn([pair], [])
    for (const each of pair)
      assert.not.match(cut(each, from, to, secrets).replace('[REDACTED_SECRET]', ''), PART_OF_KEY)
  })
  await fc.assert(property, { seed: 1, numRuns: 500 })
})

test('nor does the start of a secret that stands whole only elsewhere in the runs', () => {
  const text = `sure: ${KEY.slice(0, 8)}`
  assert.is(cut(text, 0, 99, secretsIn([[text, 'no']], [`use ${KEY}`])), 'sure: [REDACTED_SECRET]')
})

test('a text that is not compared, such as the name of a tool, loses the secrets of both runs too', () => {
  const password = 'hunter' + 2
  const secrets = secretsIn([['yes', 'no']], [`my password is ${password}`])
  assert.is(cut(`log in ${password}`, 0, 99, secrets), 'log in [REDACTED_SECRET]')
})

test('the text around a secret stays, in whole characters', () => {
  const text = `🦊 use ${KEY} now 🦊`
  const secrets = secretsIn([[text, '']], [])
  assert.is(cut(text, 1, text.length - 1, secrets), '🦊 use [REDACTED_SECRET] now ')
})

test.run()
