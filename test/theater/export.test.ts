import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { parseLog } from '../../src/log/index.ts'
import { exportHtml } from '../../src/theater/export.ts'
import { applyPatch } from '../../src/theater/patch.ts'
import { record } from '../../src/theater/recorder.ts'
import { createTape } from '../../src/theater/tape.ts'
import { scriptedRun } from './scripted-run.ts'

const KEY = ['sk', '9f8e7d6c5b4a39281706f5e4d3c2b1a0'].join('-')

function exported(run, options = {}, title = '') {
  const source = record({ ...parseLog(scriptedRun(run)), title })
  const html = exportHtml(source, { mask: true, ...options }, 'play("</script><!--")')
  const tape = createTape()
  applyPatch(tape, JSON.parse(/id="tape">(.*?)<\/script>/s.exec(html)[1]))
  return { html, tape, source }
}

test('a secret is masked however deltas cut it, and the cadence stays', async () => {
  const text = `Use ${KEY} now`
  const property = fc.property(fc.array(fc.nat(text.length), { maxLength: 8 }), (cuts) => {
    const edges = [0, ...cuts.sort((a, b) => a - b), text.length]
    const { html, tape, source } = exported(
      { answer: edges.slice(1).map((end, at) => text.slice(edges[at], end)), result: KEY },
      {},
      KEY,
    )
    assert.not.match(html, /9f8e|b1a0/)
    const { firstBeat, lastBeat, text: masked } = tape.cues[6]
    const ends = [...tape.beats.ends.subarray(firstBeat, lastBeat + 1)]
    assert.equal(
      [masked, ends.at(-1), ends],
      ['Use [REDACTED_SECRET] now', masked.length, ends.toSorted((a, b) => a - b)],
    )
    assert.equal(tape.beats.times.slice(0, tape.beats.length), source.beats.times.slice(0, source.beats.length))
  })
  await fc.assert(property, { seed: 1 })
})

test('a title that was cut from a prompt with a secret is left out', () => {
  assert.not.match(exported({ prompt: `Use ${KEY}` }, {}, `Use ${KEY.slice(0, 9)}`).html, '9f8e')
})

test('secrets stay when that is asked for', () => {
  assert.match(exported({ result: KEY }, { mask: false }).html, KEY)
})

test('a range holds nothing of the other turns, not even their title', () => {
  const { html, tape } = exported({}, { fromTurn: 2, toTurn: 2 }, 'Listing files')
  assert.equal(
    tape.cues.map(({ text, take }) => [text, take]),
    [
      ['再说一遍', -1],
      ['有两个', 0],
      ['', 0],
    ],
  )
  assert.equal([tape.beats.times[0], tape.takes.map((take) => take.firstBeat)], [0, [1]])
  assert.not.match(html, /files/)
  assert.throws(() => exported({}, { fromTurn: 7 }), /nothing to replay/)
})

test('no text can end the data, the script or the title', () => {
  const markup = '</script></title><!--<script>alert(1)</script>'
  const { html, tape } = exported({ prompt: markup }, {}, markup)
  assert.is(tape.cues[0].text, markup)
  assert.equal(html.match(/<\/?script|<!--|<\/title/g), ['</title', '<script', '</script', '<script', '</script'])
})

test.run()
