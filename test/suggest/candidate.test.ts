import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { maskerOf, redact, REDACTED_SECRET } from '../../src/redact.ts'
import { candidatesIn, proposedDraft } from '../../src/suggest/candidate.ts'

function propose(candidate, draft = '', { skipped = [], appendToDraft } = {}) {
  const context = { current: { draft: redact(draft), appendToDraft }, currentCycleSkipped: skipped }
  return proposedDraft(candidate, draft, context, 100)
}

test('reads a candidate from a line, a fence, indented JSON, or after inline reasoning', () => {
  const line = '{"candidate":"Go {on}"}'
  const answers = [line, `\`\`\`json\n${line}\n\`\`\``, '{\n  "candidate": "Go {on}"\n}', `Sure.\r\n${line}\r\n`]
  for (const answer of [...answers, `<think>\n{"candidate":"no"}\n</think>\n${line}`]) {
    assert.is(candidatesIn(answer)[0], 'Go {on}', answer)
  }
})

test('no part of an answer is a candidate', () => {
  const line = JSON.stringify({ candidate: 'Use "}" and {"candidate":"x"} here' })
  for (let end = 0; end < line.length; end++) assert.equal(candidatesIn(line.slice(0, end)), [])
  for (const other of ['Just prose', '{"candidate":1}', '{"text":"x"}']) assert.equal(candidatesIn(other), [])
})

test('drops what cannot be seen, and keeps emoji and Persian whole', async () => {
  assert.is(propose(' ok\u202e\u200b\u0007\u{e0041}\u3164 then\n\n\n\n   rm\t-rf\u2028x '), 'ok then\nrm -rf\nx')
  for (const text of ['👩‍💻 ⚠️', 'می\u200cخواهم']) assert.is(propose(text), text)
  const isClean = (text) => !/(?!\n)[\p{Cc}\p{Bidi_Control}\p{Cs}]|\s\s/u.test(propose(text) ?? '')
  const unit = fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom(...' \n\r\0\u2066\u200d\ud800'))
  await fc.assert(fc.property(fc.string({ unit }), isClean), { seed: 8, numRuns: 1000 })
})

test('refuses what is empty, too long, skipped, the draft again, or holds a mask', () => {
  for (const candidate of [' \u200b', '中'.repeat(34), `Use ${REDACTED_SECRET}`])
    assert.is(propose(candidate), undefined)
  assert.is(propose('Again', '', { skipped: ['Again'] }), undefined)
  assert.is(propose('Same', 'Same '), undefined)
})

test("keeps the draft's spacing and secrets", () => {
  const draft = `Log  in with\tpassword=hunter${2}`
  assert.is(propose(`${redact(draft)} and retry`, draft), `${draft} and retry`)
  assert.is(propose(`Try ${REDACTED_SECRET} now`, draft), `Try hunter${2} now`)
  assert.is(propose('A rewrite that loses it', draft), undefined)
  assert.is(propose('Explain this.', 'a long paste', { appendToDraft: true }), 'a long paste\nExplain this.')
})

test('puts back a secret that only its session made known, and a JSON number as it was', () => {
  const secret = 'hunter' + 2
  const masker = maskerOf(`my password is ${secret}`)
  const context = { current: { draft: masker.redact(`use ${secret}`) }, currentCycleSkipped: [] }
  assert.is(proposedDraft(`Try ${REDACTED_SECRET}`, `use ${secret}`, context, 100, masker), `Try ${secret}`)
  const json = '{"password": 12345678}'
  assert.is(propose(`Send ${redact(json)}`, json), `Send ${json}`)
})

test.run()
