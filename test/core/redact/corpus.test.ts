import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { findSecrets, redact } from '../../../src/core/redact/index.ts'
import { failures, HELD_OUT, SECOND_SET, TUNING } from './corpus.ts'

const formsOf = (cases) => [...new Set(cases.map(({ form }) => form))]

test('of the forms that the rules were tuned on, only these are judged wrongly', () => {
  const { leaked, changed } = failures(TUNING, findSecrets)
  assert.equal(formsOf(leaked), [])
  assert.equal(formsOf(changed), [
    'signingkey = 3AA5C34371567BD2',
    'passwd:         files systemd',
    '"password": "Heslo"',
  ])
})

test('of the second set, only a password that was encoded again stays, and no ordinary text changes', () => {
  const { leaked, changed } = failures(SECOND_SET, findSecrets)
  assert.equal(formsOf(leaked), [SECOND_SET.secrets.find(({ form }) => form.includes('X-Forwarded-Login')).form])
  assert.equal(formsOf(changed), [])
})

test('of the held-out cases, 98% lose their secrets whole and under 1% of the ordinary ones change', () => {
  const { leaked, changed } = failures(HELD_OUT, findSecrets)
  assert.ok(leaked.length <= 0.02 * HELD_OUT.secrets.length, `${leaked.length} leaked`)
  assert.ok(changed.length < 0.01 * HELD_OUT.ordinary.length, `${changed.length} changed`)
})

test('every case that is JSON still is', () => {
  const cases = TUNING.secrets.filter(({ carrier }) => carrier === 'json')
  for (const { text } of cases) assert.equal(Object.keys(JSON.parse(redact(text))), ['output'])
})

test.run()
