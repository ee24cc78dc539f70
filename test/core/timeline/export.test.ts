import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { parseLog } from '../../../src/core/log/index.ts'
import { exportHtml } from '../../../src/core/timeline/export.ts'
import { applyPatch } from '../../../src/core/timeline/patch.ts'
import { record } from '../../../src/core/timeline/recorder.ts'
import { createTape } from '../../../src/core/timeline/tape.ts'
import { writeLog } from '../../rig/make-log-writer.ts'
import { scriptedRun } from './scripted-run.ts'

const KEY = ['sk', '9f8e7d6c5b4a39281706f5e4d3c2b1a0'].join('-')

const exported = (run, options, title) => exportedLog(scriptedRun(run), options, title)

function exportedLog(log, options = {}, title = '') {
  const source = record({ ...parseLog(log), title })
  const html = exportHtml(source, { mask: true, ...options }, 'play("</script><!--")')
  const tape = createTape()
  applyPatch(tape, JSON.parse(/id="tape">(.*?)<\/script>/s.exec(html)[1]))
  return { html, tape, source }
}

/** Each turn is a prompt, a reply, and perhaps a function that logs something between them. */
function conversation(...turns) {
  return writeLog({ format: 4 }, (log) => {
    for (const [prompt, reply, between] of turns) {
      log.startTurn(prompt)
      between?.(log)
      log.startStep()
      log.reply([{ type: 'text', parts: [reply] }])
      log.endStep()
      log.endTurn()
    }
  })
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
  assert.equal([tape.beats.times[0], tape.takes.map((attempt) => attempt.firstBeat)], [0, [1]])
  assert.not.match(html, /files/)
  assert.throws(() => exported({}, { fromTurn: 7 }), /nothing to replay/)
})

test('a secret is masked where it is repeated, even if its label is in a turn that is left out', () => {
  const secret = 'hunter' + 2
  const log = conversation([`my password is ${secret}`, 'Noted.'], ['Log in', `I logged in with \`${secret}\``])
  for (const options of [{}, { fromTurn: 2 }]) {
    assert.is(exportedLog(log, options).tape.cues.at(-1).text, 'I logged in with `[REDACTED_SECRET]`')
  }
})

test('JSON stays valid, as in every other copy', () => {
  const { tape } = exported({ result: '{"password": 12345678}' })
  assert.equal(JSON.parse(tape.cues.find(({ kind }) => kind === 'result').text), { password: '[REDACTED_SECRET]' })
})

test('later turns hold nothing that dsh or a plugin may have made from earlier ones', () => {
  const retell = (log) => {
    const content = [{ type: 'text', text: 'They asked about PEARS.' }]
    log.event('compaction/summary', { summary: content })
    log.event('goal/change', { name: 'Grow PEARS' }, { ignorable: true })
    log.event(
      'user/message',
      { role: 'user', content, source: { kind: 'plugin', plugin: 'recap' } },
      { surfaceOp: 'append' },
    )
  }
  const log = conversation(['Of PEARS', 'PEARS grow.'], ['Of figs', 'Figs too.', retell], ['Of plums', 'Yes.', retell])
  const retellings = (options) =>
    exportedLog(log, options).tape.cues.filter(({ text }) => /(about|Grow) PEARS/.test(text)).length
  assert.equal([retellings({}), retellings({ toTurn: 2 })], [6, 3])
  for (const mask of [true, false]) {
    const { html, tape } = exportedLog(log, { fromTurn: 2, toTurn: 3, mask }, 'All about PEARS')
    assert.not.match(html, 'PEARS')
    assert.equal(
      tape.cues.filter(({ kind }) => kind === 'text').map(({ text }) => text),
      ['Figs too.', 'Yes.'],
    )
  }
})

test("a range is headed by its own first prompt, and only a whole session by the session's title", () => {
  const log = conversation(['Of pears', 'Yes.'], [`Of\nfigs ${'and '.repeat(11)}${KEY}`, 'Yes.'], ['', 'Yes.'])
  const heading = (options, source = log) => /<title>(.*)<\/title>/.exec(exportedLog(source, options, 'Fruit').html)[1]
  assert.is(heading({ fromTurn: 2 }), `Of figs ${'and '.repeat(11)}[REDACTE…`)
  assert.equal([heading({ toTurn: 1 }), heading({ fromTurn: 3 })], ['Of pears', 'Turn 3'])
  assert.is(heading({}, conversation(['Of pears', 'Yes.'])), 'Fruit')
})

test('no text can end the data, the script or the title', () => {
  const markup = '</script></title><!--<script>alert(1)</script>'
  const { html, tape } = exported({ prompt: markup }, {}, markup)
  assert.is(tape.cues[0].text, markup)
  assert.equal(html.match(/<\/?script|<!--|<\/title/g), ['</title', '<script', '</script', '<script', '</script'])
})

test.run()
