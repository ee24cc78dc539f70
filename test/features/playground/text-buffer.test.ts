import { isolateHistory, redo, undo } from '@codemirror/commands'
import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { tokensIn } from '../../../client/features/playground/editor/tokens-in.ts'
import { TextBuffer } from '../../../client/features/playground/workbench/text-buffer.ts'
import { TokenTable } from '../../../src/core/tokens/table.ts'

const OPTIONS = { seed: 5, numRuns: 300 }
// Generated text is lower case or wide, and typed text is digits, so each character shows where it came from.
const tokens = fc.array(fc.constantFrom('a', ' be', 'see\n', '🦊', '你好', ' dee '), { minLength: 1, maxLength: 6 })
const share = fc.double({ min: 0, max: 1, noNaN: true })
const typed = fc.string({ unit: fc.constantFrom('1', '2'), maxLength: 3 })
const edit = fc.record({ at: share, remove: fc.nat(4), insert: typed })
const step = fc.oneof(
  edit,
  fc.record({ at: share, tokens, edits: fc.array(edit, { maxLength: 3 }) }),
  fc.record({ command: fc.constantFrom(undo, redo) }),
)

function play(steps) {
  const buffer = new TextBuffer(() => {})
  const tables = []
  const position = (at) => Math.round(at * buffer.state.doc.length)
  const type = ({ at, remove, insert }) =>
    buffer.dispatch({
      changes: { from: position(at), to: Math.min(position(at) + remove, buffer.state.doc.length), insert },
      userEvent: 'input.type',
    })
  for (const next of steps) {
    if (next.command) buffer.command(next.command)
    else if (!next.tokens) type(next)
    else {
      const run = tables.push(new TokenTable()) - 1
      buffer.expect({ id: 'a-run-id', sample: 0, at: position(next.at), written: '' })
      for (const [index, token] of next.tokens.entries()) {
        tables[run].append(token, [{ token, logprob: -1, top: [] }])
        if (buffer.marks.pending) buffer.write({ run, sample: 0 }, tables[run].text)
        if (next.edits[index]) type(next.edits[index])
      }
      buffer.expect(undefined)
    }
  }
  return { buffer, tables }
}

test('through any edits, runs, undo and redo, spans cover exactly the generated text', async () => {
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 14 }), (steps) => {
      const { buffer, tables } = play(steps)
      const { text, spans } = buffer.document
      for (const [at, length, run, , offset] of spans)
        assert.is(text.slice(at, at + length), tables[run].text.slice(offset, offset + length))
      assert.is(spans.map(([at, length]) => text.slice(at, at + length)).join(''), text.replace(/\d/g, ''))
    }),
    OPTIONS,
  )
})

test('undo gives up an arriving sample only when it takes back that sample’s text', () => {
  const buffer = new TextBuffer(() => {})
  buffer.expect({ id: 'a-run-id', sample: 0, at: 0, written: '' })
  buffer.write({ run: 1, sample: 0 }, 'ran')
  buffer.dispatch({ changes: { from: 0, insert: '12' }, annotations: isolateHistory.of('full') })
  buffer.command(undo)
  assert.equal([buffer.document.text, buffer.marks.pending.at], ['ran', 3])
  buffer.command(undo)
  assert.equal([buffer.document.text, buffer.marks.pending], ['', undefined])
})

test('a word that is typed over any selection while a sample arrives stays in one piece', async () => {
  await fc.assert(
    fc.property(tokens, fc.nat(12), fc.nat(12), fc.nat(3), (written, from, length, after) => {
      const buffer = new TextBuffer(() => {})
      const node = { run: 1, sample: 0 }
      buffer.replace({ text: `start${'.'.repeat(after)}`, spans: [] })
      buffer.expect({ id: 'a-run-id', sample: 0, at: 5, written: '' })
      let sample = written.join('')
      buffer.write(node, sample)
      const fromEnd = (distance) => Math.max(0, buffer.state.doc.length - distance)
      buffer.dispatch({ selection: { anchor: fromEnd(from + length), head: fromEnd(from) } })
      for (const digit of '1234') {
        buffer.dispatch({ ...buffer.state.replaceSelection(digit), userEvent: 'input.type' })
        if (buffer.marks.pending) buffer.write(node, (sample += ' on'))
      }
      assert.match(buffer.document.text, '1234')
    }),
    OPTIONS,
  )
})

test('Select all takes in what arrives before the first key, and the sample then leaves the document', () => {
  const buffer = new TextBuffer(() => {})
  buffer.replace({ text: 'The', spans: [] })
  buffer.expect({ id: 'a-run-id', sample: 0, at: 3, written: '' })
  buffer.dispatch({ selection: { anchor: 0, head: 3 } })
  buffer.write({ run: 1, sample: 0 }, ' fox')
  buffer.dispatch({ ...buffer.state.replaceSelection('1'), userEvent: 'input.type' })
  assert.equal([buffer.document.text, buffer.marks.pending], ['1', undefined])
})

test('following another page keeps the cursor with its text', () => {
  const buffer = new TextBuffer(() => {})
  buffer.replace({ text: 'one two', spans: [] }, { cursor: 4 })
  const cursors = ['one two three', 'zero one two three', 'ZERO one 🦊🦊 THREE'].map((text) => {
    buffer.follow({ text, spans: [] }, undefined)
    return [buffer.document.text === text, buffer.state.selection.main.head]
  })
  assert.equal(cursors, [
    [true, 4],
    [true, 9],
    [true, 9],
  ])
})

test('a token is placed only where it stands whole, whatever stretch is asked for', async () => {
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 14 }), share, (steps, at) => {
      const { buffer, tables } = play(steps)
      const { text, spans } = buffer.document
      const within = (from, to) => [...tokensIn(spans, { from, to }, (run) => [tables[run]])]
      const all = within(0, text.length)
      for (const { from, to, table, index } of all)
        assert.is(text.slice(from, to), table.text.slice(table.start(index), table.end(index)))
      const point = Math.round(at * text.length)
      assert.equal(
        within(point, point).map(({ from }) => from),
        all.filter(({ from, to }) => from <= point && to >= point).map(({ from }) => from),
      )
    }),
    OPTIONS,
  )
})

test('a retry takes back the first attempt and leaves what was typed inside it', () => {
  const buffer = new TextBuffer(() => {})
  const node = { run: 1, sample: 0 }
  buffer.replace({ text: '<>', spans: [] })
  buffer.expect({ id: 'a-run-id', sample: 0, at: 1, written: '' })
  buffer.write(node, 'first try')
  buffer.dispatch({ changes: { from: 6, insert: '1' } })
  buffer.write(node, 'second')
  assert.equal(buffer.document, { text: '<1second>', spans: [[2, 6, 1, 0, 0, 0]], node })
})

test('undoing a switch brings back the text, its spans and its node', () => {
  const buffer = new TextBuffer(() => {})
  const before = { text: 'one\r\ntwo', spans: [[5, 3, 1, 0, 0, 0]], node: { run: 1, sample: 0 } }
  buffer.replace(before)
  buffer.replace({ text: 'one\r\nten', spans: [[5, 3, 2, 1, 0, 0]], node: { run: 2, sample: 1 } })
  buffer.command(undo)
  assert.equal(buffer.document, before)
})

test.run()
