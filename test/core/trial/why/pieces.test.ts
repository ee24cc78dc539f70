import assert from 'node:assert/strict'
import * as fc from 'fast-check'
import { test } from 'uvu'
import { requestMasker } from '../../../../src/core/request/export.ts'
import { applyEdits } from '../../../../src/core/trial/apply-edits.ts'
import { editableCompletion, editableRequest, wireRequest } from '../../../../src/core/trial/editable.ts'
import { editsForDrop } from '../../../../src/core/trial/why/drop-edits.ts'
import { dropAt, isDropped } from '../../../../src/core/trial/why/drop.ts'
import { pieceText } from '../../../../src/core/trial/why/pieces.ts'
import { maskedReport, placeOfPiece, reportSearch } from '../../../../src/core/trial/why/report.ts'
import { sentencesOf } from '../../../../src/core/trial/why/sentences.ts'
import { emptyLedger, studyOf } from '../../../../src/core/trial/why/study.ts'
import { call, header, logOf, reply, result, selectIn, system, text, tool, user } from '../../request/support.ts'

const split = (whole) => sentencesOf(whole).map(({ from, to }) => whole.slice(from, to))

test('a text is cut into sentences and lines, in Chinese too', () => {
  assert.deepEqual(split('# Title\r\n\r\n1. Say "go." Then, e.g. Stop! See x.org/?A=1 and a.md\n<!-- Hide it. -->'), [
    '# Title',
    '1. Say "go."',
    'Then, e.g. Stop!',
    'See x.org/?A=1 and a.md',
    '<!-- Hide it. -->',
  ])
  assert.deepEqual(split('先读文件。他说：“删掉它！”好吗？好'), ['先读文件。', '他说：“删掉它！”', '好吗？', '好'])
})

test('a sentence that is wrapped over lines is one piece, and lines of code are not', () => {
  const wrapped = 'When you have read all of these files, you\nmust list them.'
  assert.deepEqual(split(`First. ${wrapped} Last.`), ['First.', wrapped, 'Last.'])
  assert.equal(split('const total = one + two + three + four + five\nreturn total').length, 2)
})

test('the pieces of any text are in order, short, and leave out only white space', () => {
  const unit = fc.constantFrom('Word', 'word ', ' ', '.', '? ', '。', '”', '\n', '\r\n', '🦊', 'x'.repeat(999))
  const property = fc.property(fc.string({ unit, maxLength: 60, size: 'max' }), (whole) => {
    const pieces = split(whole)
    assert.equal(pieces.join('').replace(/\s/g, ''), whole.replace(/\s/g, ''))
    assert.ok(pieces.every((piece) => piece && piece === piece.trim() && piece.length <= 1001 && piece.isWellFormed()))
  })
  fc.assert(property, { seed: 18, numRuns: 300 })
})

const KEY_LINE = 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj'
const listing = '<path>/w/notes.md</path>\n<content>\n7: Note one. Note two.\n8: \n9: Note three.\n</content>'
const rebuilt = selectIn(
  logOf(
    header({ tools: [tool('glob', 'Glob one. Glob two.'), tool('write', 'Write one.')] }),
    system('System one.\n\nSystem two.'),
    user([text('Look one.'), { type: 'image', attachment: { attachmentId: 'picture', mediaType: 'image/png' } }]),
    user('Context one.', { kind: 'plugin', plugin: 'rules' }),
    reply([{ type: 'reasoning', text: 'Thought one.' }, call('a', '{"n":"call-a"}'), call('b', '{"n":"call-b"}')]),
    result('a', listing),
    result('b', ['-----BEGIN PRIVATE', ` KEY-----\n${KEY_LINE}\n-----END PRIVATE KEY-----`].join('')),
    reply([{ type: 'reasoning', text: 'Thought two.' }, text('Reply one. Reply two.')]),
    user('Prompt one. 再看一遍。'),
    reply([call('c')]),
  ),
).rebuilt
const study = studyOf(editableRequest(rebuilt), { kind: 'tool', tool: 'glob' })
const texts = study.pieces.map((piece) => pieceText(study.request.parts, piece))

test('a request lacks exactly the pieces that an experiment drops, and keeps the tool that is asked about', () => {
  const marks = study.pieces.map(({ kind }, at) => {
    if (kind === 'text') return texts[at]
    return { call: /call-\w/.exec(texts[at])?.[0], definition: '"write"', attachment: 'picture' }[kind]
  })
  const some = fc.array(fc.nat(texts.length - 1), { maxLength: 3 })
  const property = fc.property(fc.nat(texts.length), some, some, (cut, kept, dropped) => {
    const drop = dropAt(cut, kept, dropped)
    const edited = applyEdits(study.request, editsForDrop(study.request, study.pieces, drop))
    const sent = JSON.stringify(edited.neutral)
    assert.deepEqual(
      marks.filter((mark) => sent.includes(mark)),
      marks.filter((_, piece) => !isDropped(study.pieces, drop, piece)),
    )
    const { tools, messages } = wireRequest({ ...edited, layout: 'chat' }).body
    assert.equal(tools[0].function.name, 'glob')
    const firstReply = messages.find(({ tool_calls: calls }) => calls)
    assert.ok(!firstReply || firstReply.reasoning_content, 'a reply with calls keeps some reasoning')
  })
  fc.assert(property, { seed: 18, numRuns: 400 })
})

test('a dropped sentence leaves the rest of its listing as it was', () => {
  const without = (sentence) => {
    const edits = editsForDrop(study.request, study.pieces, dropAt(texts.length, [], [texts.indexOf(sentence)]))
    return applyEdits(study.request, edits).parts.find(({ label }) => label.callId === 'a').passages[0].text
  }
  assert.equal(without('Note one.'), listing.replace('Note one. ', ''))
  assert.equal(without('Note two.'), listing.replace('Note two.', ''))
})

test('a raw prompt has pieces too', () => {
  const { request, pieces } = studyOf(editableCompletion({ prompt: 'One. Two. Three' }), {
    kind: 'text',
    contains: 'x',
  })
  assert.equal(applyEdits(request, editsForDrop(request, pieces, dropAt(3, [], [1]))).body.prompt, 'One. Three')
})

test('a piece has its place', () => {
  const place = (sentence) => JSON.parse(JSON.stringify(placeOfPiece(study, rebuilt.attempt, texts.indexOf(sentence))))
  const inStep = { kind: 'text', turn: 1, step: 1 }
  assert.deepEqual(place('Note three.'), {
    ...inStep,
    role: 'tool',
    message: 4,
    tool: 'run',
    file: '/w/notes.md',
    line: 9,
  })
  assert.deepEqual(place('Context one.'), { ...inStep, role: 'user', message: 2, source: 'rules', line: 1 })
  assert.deepEqual(place('System two.'), { kind: 'text', role: 'system', line: 3 })
  assert.deepEqual(place('Glob two.'), { kind: 'text', role: 'definition', tool: 'glob', line: 1 })
  assert.equal(place('Thought one.').role, 'reasoning')
})

test('one line of a private key is masked', () => {
  const finding = { verdict: 'found', causes: [{ piece: texts.indexOf(KEY_LINE) }] }
  const report = reportSearch(study, rebuilt.attempt, emptyLedger(), finding)
  assert.equal(report.causes[0].text, KEY_LINE)
  assert.match(maskedReport(study, finding, report, requestMasker(rebuilt, report)).causes[0].text, /^\[REDACTED/)
})

test.run()
