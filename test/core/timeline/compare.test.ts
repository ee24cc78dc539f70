import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { parseLog } from '../../../src/core/log/index.ts'
import { compareTapes } from '../../../src/core/timeline/compare.ts'
import { record } from '../../../src/core/timeline/recorder.ts'
import { wordDiff } from '../../../src/core/timeline/word-diff.ts'
import { writeLog } from '../../rig/make-log-writer.ts'
import { makeLog } from '../../rig/make-log.ts'
import { answered } from './one-turn.ts'
import { scriptedRun } from './scripted-run.ts'

const tapeOf = (text) => record(parseLog(text))
const base = tapeOf(scriptedRun())

function against(text) {
  const other = tapeOf(text)
  const result = compareTapes(base, other)
  if (result.verdict !== 'different') return result.verdict
  const diff = wordDiff(base, other, result).map(({ side, text }) => (side === 'both' ? text : `[${side}:${text}]`))
  return [result.what, result.sides[0]?.offset, diff.join(''), result.calls?.map(({ take }) => take)]
}

test('other deltas, other ids and another format are the same run', () => {
  assert.is(
    against(scriptedRun({ format: 0, id: 'other', answer: ['There are t', '', 'wo files \ud83e', '\udd8a.'] })),
    'same',
  )
})

test('each kind of difference is found, to the character', () => {
  assert.equal(against(scriptedRun({ prompt: 'List my files' })), ['text', 5, 'List [a:the][b:my] files', undefined])
  assert.equal(against(scriptedRun({ tool: 'sh' })), ['tool', 0, '[a:bash][b:sh] {"command":"ls"}', [1, 1]])
  assert.equal(against(scriptedRun({ result: 'a.txt\nc.txt' })), ['text', 6, 'a.txt\n[a:b.txt][b:c.txt]', undefined])
  assert.equal(against(scriptedRun({ answer: ['There are two files 🦁.'] })), [
    'text',
    20,
    'There are two files [a:🦊][b:🦁].',
    [2, 2],
  ])
  assert.equal(against(scriptedRun().replace('"isError":false', '"isError":true'))[0], 'status')
})

test('a run that stops early differs, and one that is cut off is never the same', () => {
  const text = scriptedRun()
  assert.equal(against(text.slice(0, text.indexOf('{"type":"compaction'))), ['length', 0, '[a:再说一遍]', undefined])
  assert.is(against(text.slice(0, -10)), 'unknown')
})

test('a difference that could not be seen has a sign', () => {
  const changes = (...texts) => {
    const [a, b] = texts.map((text) => tapeOf(answered(text)))
    return wordDiff(a, b, compareTapes(a, b)).flatMap(({ side, text }) => (side === 'both' ? [] : `${side}:${text}`))
  }
  assert.equal(changes('hi.\nBye', 'hi.\n\nBye'), ['b:↵\n'])
  assert.equal(changes('hi.', 'hi. '), ['b:·'])
  assert.equal(changes('a\tb', 'a  b'), ['a:⇥', 'b:··'])
  assert.equal(changes('a\r\nb', 'a\nb'), ['a:␍↵\n', 'b:↵\n'])
  assert.equal(changes('a b', 'a\u00a0b'), ['a:·', 'b:⟨U+00A0⟩'])
  assert.equal(changes('ab', 'a\u200db'), ['a:ab', 'b:a⟨U+200D⟩b'])
  assert.equal(changes('caf\u00e9', 'cafe\u0301'), ['a:caf\u00e9', 'b:cafe⟨U+0301⟩'])
  assert.equal(changes('so two cats', 'so one ❤️‍🔥'), ['a:two cats', 'b:one ❤️‍🔥'])
})

test('the order in which parallel blocks begin is no difference', () => {
  const [a, b] = [
    [0, 1],
    [1, 0],
  ].map((order) =>
    writeLog({ format: 0 }, (log) => {
      for (const index of order)
        log.event('assistant/chunk', {
          turn: 1,
          step: 1,
          chunk: { type: 'text-delta', index, text: `sample ${index}` },
        })
    }),
  )
  assert.is(compareTapes(tapeOf(a), tapeOf(b)).verdict, 'same')
})

test('one changed delta is found wherever it is', async () => {
  const original = tapeOf(makeLog({ deltas: 2000, seed: 3, format: 0 }))
  const property = fc.property(fc.nat(1999), (divergeAt) => {
    const changed = tapeOf(makeLog({ deltas: 2000, seed: 3, divergeAt }))
    const { beat, cue, offset } = compareTapes(original, changed).sides[1]
    const wholeBefore = changed.cues.filter((each) => each.whole && each.firstBeat < beat).length
    assert.match(changed.cues[cue].text[offset], /[≠ ]/)
    assert.is(beat - wholeBefore, divergeAt)
  })
  await fc.assert(property, { seed: 1, numRuns: 60 })
})

test.run()
