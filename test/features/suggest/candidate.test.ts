import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { maskerOf, redact, REDACTED_SECRET } from '../../../src/core/redact/index.ts'
import { candidatesIn, proposedDraft } from '../../../src/features/suggest/candidate.ts'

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
  assert.is(propose(`Please log in with password=${REDACTED_SECRET} now`, draft), `${draft} now`)
  assert.is(propose(`Try ${REDACTED_SECRET} now`, draft), undefined)
  assert.is(propose('Explain this.', 'a long paste', { appendToDraft: true }), 'a long paste\nExplain this.')
})

test('keeps a secret that only its session made known, and a JSON number as it was', () => {
  const secret = 'hunter' + 2
  const masker = maskerOf(`my password is ${secret}`)
  const context = { current: { draft: masker.redact(`use ${secret}`) }, currentCycleSkipped: [] }
  assert.is(proposedDraft(`Try ${REDACTED_SECRET} now`, `use ${secret}`, context, 100, masker), `use ${secret} now`)
  const json = '{"password": 12345678}'
  assert.is(propose(`Send ${redact(json)} again`, json), `${json} again`)
})

test('takes from a rewording only what follows the draft', () => {
  const code = 'fix this\n\tif (a) {\n        b()\n\t}'
  const cases = [
    [code, 'Please fix this code:\nif (a) {\nb()\n}\nThen test it.', '\nThen test it.'],
    ['now ad', 'Now add a test.', 'd a test.'],
    ['now add ', 'Now add a test.', 'a test.'],
    ['why does it fail?', 'Why does it fail? Show the log.', ' Show the log.'],
    ['fix it!', 'Fix it. Then test it.', ' Then test it.'],
    ['修复测试', '请修复这个测试，然后提交。', '，然后提交。'],
    ['see the log', 'Run everything again.', '\nRun everything again.'],
    ['see the log\n', 'Run everything again.', 'Run everything again.'],
    ['  ', 'Go on.', 'Go on.'],
  ]
  for (const [draft, candidate, added] of cases) assert.is(propose(candidate, draft), draft + added)
  assert.is(propose(code.replace('fix this', 'Please fix this:'), code), undefined)
})

test('whatever the model answers, the draft is kept byte for byte', async () => {
  const unit = fc.constantFrom(
    'a',
    'B',
    'fix',
    'İ',
    ' ',
    '  ',
    '\t',
    '\n',
    '\r\n',
    '.',
    '}',
    '中',
    '😀',
    '\u200b',
    '\u202e',
  )
  const text = fc.string({ unit })
  const isKept = (draft, before, after, restates) =>
    propose(before + (restates ? draft.trim() : '') + after, draft)?.startsWith(draft) ?? true
  await fc.assert(fc.property(text, text, text, fc.boolean(), isKept), { seed: 8, numRuns: 2000 })
})

test.run()
