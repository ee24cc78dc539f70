import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { parseLog } from '../../../src/core/log/index.ts'
import { Pace } from '../../../src/core/timeline/pace.ts'
import { MAX_PAUSES, Player } from '../../../src/core/timeline/player.ts'
import { deltaRates, marksOf, nextMark } from '../../../src/core/timeline/rail.ts'
import { record } from '../../../src/core/timeline/recorder.ts'
import { stageItems } from '../../../src/core/timeline/rows.ts'
import { searchTape } from '../../../src/core/timeline/search.ts'
import { totalsOf } from '../../../src/core/timeline/stats.ts'
import { beatOfLength, lengthAt } from '../../../src/core/timeline/tape.ts'
import { makeLog } from '../../rig/make-log.ts'
import { scriptedRun } from './scripted-run.ts'

const tapeOf = (text) => record(parseLog(text))
const tape = tapeOf(scriptedRun())
const everything = (tape, shown) => ({ tape, shown, include: () => true, unfolded: new Set(tape.cues.keys()) })

/** The text of each cue that has any, as the stage's rows give it. */
function staged(tape, shown) {
  const texts = {}
  for (const { cue, from, to } of stageItems(everything(tape, shown), Infinity)) {
    if (to > from) texts[cue] = (texts[cue] ?? '') + tape.cues[cue].text.slice(from, to)
  }
  return texts
}

/** The same by the plainest means: every beat in turn, each after its own pause, until the time is up. */
function playedBeatByBeat({ beats, cues }, maxPause, until) {
  const texts = {}
  for (let [beat, time] = [0, 0]; beat < beats.length; beat++) {
    if (beat > 0) time += Math.min(beats.times[beat] - beats.times[beat - 1], maxPause)
    if (time > until) break
    if (beats.ends[beat] > 0) texts[beats.blocks[beat]] = cues[beats.blocks[beat]].text.slice(0, beats.ends[beat])
  }
  return texts
}

test('seeking to a time shows what playing up to it shows', async () => {
  const tapes = ['mixed', 'huge-block', 'tiny-turns', 'cjk', 'long-line'].map((shape) =>
    tapeOf(makeLog({ deltas: 1500, shape })),
  )
  const ticks = fc.array(fc.integer({ min: 0, max: 1500 }), { maxLength: 40, size: 'max' })
  const property = fc.property(
    fc.nat(4),
    fc.constantFrom(...MAX_PAUSES),
    ticks,
    fc.nat(50_000),
    (which, maxPause, ticks, before) => {
      const [played, sought] = [0, 1].map(() => new Player(tapes[which], { maxPause }))
      const time = ticks.reduce((sum, ms) => sum + ms, 0)
      played.play()
      for (const ms of ticks) played.advance(ms)
      sought.seek(before)
      sought.seek(time)
      assert.is(sought.shown, played.shown)
      assert.equal(staged(tapes[which], sought.shown), playedBeatByBeat(tapes[which], maxPause, time))
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 300 })
})

test('changing the max pause keeps the place, also among deltas that share a time', async () => {
  const long = tapeOf(makeLog({ deltas: 3000 }))
  const property = fc.property(
    fc.nat(long.beats.length - 1),
    fc.array(fc.constantFrom(...MAX_PAUSES)),
    (beat, pauses) => {
      const player = new Player(long)
      player.showBeat(beat)
      for (const maxPause of pauses) player.setMaxPause(maxPause)
      assert.equal([player.shown, player.pace.toReal(player.time)], [beat + 1, long.beats.times[beat]])
    },
  )
  await fc.assert(property, { seed: 1 })
})

test('everything appears in its place, the same in every format', () => {
  assert.equal(
    tape.cues.map(({ kind, name, text }) => [kind, name, text].filter(Boolean).join(' ')),
    [
      'prompt List the files',
      'text Lost',
      'note failed connection reset while streaming',
      'reasoning I should look',
      'call bash {"command":"ls"}',
      'result bash a.txt\nb.txt',
      'text There are two files 🦊.',
      'note compaction Two files were found.',
      'note other future/thing',
      'prompt 再说一遍',
      'text 有两个',
      'note aborted',
    ],
  )
  for (const format of [0, 1, 2, 3]) {
    const other = tapeOf(scriptedRun({ format }))
    assert.equal([other.cues, other.takes], [tape.cues, tape.takes])
    assert.equal(other.beats.times.slice(0, other.beats.length), tape.beats.times.slice(0, tape.beats.length))
  }
})

test('timings are the ones that were scripted', () => {
  assert.equal(
    tape.takes.map(({ firstTokenMs, stallMs, toolMs }) => [firstTokenMs, stallMs, toolMs]),
    [
      [200, 10, 0],
      [400, 3000, 1500],
      [600, 10, 0],
      [300, 10, 0],
    ],
  )
  const totals = totalsOf(tape)
  assert.equal([totals.turns, totals.firstTokenMs, totals.toolMs, totals.stalls[0].attempt], [2, 350, 1500, 2])
  assert.equal(totals.deltas, { text: 9, reasoning: 3, tools: 3 })
  assert.is(totals.tokensPerSecond, (11 / (3050 + 40)) * 1000)
})

test('only pauses above the limit are compressed', () => {
  assert.equal(
    [2000, 10_000, Infinity].map((limit) => new Pace(tape, limit).saved),
    [59_000, 50_000, 0],
  )
})

test('stepping pauses, restarting pauses, and playing at the end starts over', () => {
  const player = new Player(tape)
  player.play()
  player.step(1)
  assert.equal([player.state, staged(tape, player.shown)[1]], ['paused', 'Lo'])
  player.step(-1)
  player.step(-1)
  assert.equal(staged(tape, player.shown), { 0: 'List the files' })
  player.play()
  player.advance(1e9)
  assert.equal([player.state, player.shown], ['ended', tape.beats.length])
  player.play()
  assert.equal([player.state, player.time], ['playing', 0])
  player.advance(500)
  player.restart()
  assert.equal([player.state, player.time], ['paused', 0])
})

test('a log without clocks plays at an even pace and says so', () => {
  const { info, beats, cues, takes: attempts } = tapeOf(scriptedRun({ format: 0 }).replace(/"time0?":\d+,/g, ''))
  const { firstBeat, lastBeat } = cues[6]
  assert.equal([info.clockless, attempts[0].firstTokenMs, tape.info.clockless], [true, null, false])
  assert.is(beats.times[lastBeat] - beats.times[firstBeat], 4 * 30)
})

test('a phrase is found across deltas, at the moment when it was complete', () => {
  const [hit, ...others] = searchTape(tape, 'E TWO F', (cue) => ({ text: tape.cues[cue].text }))
  assert.equal(others, [])
  assert.is(
    tape.cues[hit.cue].text.slice(0, lengthAt(tape, hit.cue, beatOfLength(tape, hit.cue, hit.to) + 1)),
    'There are two files 🦊',
  )
  assert.equal(
    searchTape(tape, '.*', (cue) => tape.cues[cue]),
    [],
  )
})

test('a search covers the captions of a cue as well as its text, and nothing that is hidden', () => {
  const shown = (cue) => (tape.cues[cue].kind === 'result' ? undefined : { ...tape.cues[cue], label: 'Bash it' })
  const hits = searchTape(tape, 'bash', shown).filter(({ cue }) => cue === 4 || cue === 5)
  assert.equal(hits, [
    { cue: 4, field: 'label', from: 0, to: 4 },
    { cue: 4, field: 'name', from: 0, to: 4 },
  ])
})

test('marks follow the compression, and the plot adds up to the deltas', () => {
  const secondPrompt = (pace) => marksOf(tape, pace, 1000).findLast(({ kind }) => kind === 'prompt').share
  const [tight, real] = [new Pace(tape, 200), new Pace(tape, Infinity)]
  assert.ok(secondPrompt(tight) < 0.9 && secondPrompt(real) > 0.99)
  assert.equal(
    marksOf(tape, real, 1).map(({ kind }) => kind),
    ['error'],
  )
  assert.is(Math.round(deltaRates(tape, tight, 7).reduce((sum, rate) => sum + (rate * tight.duration) / 7000, 0)), 15)
  const failure = tape.cues[2].firstBeat
  assert.equal([nextMark(tape, 1, 1), nextMark(tape, failure + 1, -1)], [failure, 0])
})

test('a window of rows is small, whole and continuous wherever it lies', async () => {
  const tapes = ['huge-block', 'long-line', 'cjk'].map((shape) => tapeOf(makeLog({ deltas: 20_000, shape })))
  const property = fc.property(
    fc.nat(2),
    fc.integer({ min: 1, max: 20_000 }),
    fc.option(fc.record({ cue: fc.nat(30), part: fc.nat(60) }), { nil: undefined }),
    (which, shown, centre) => {
      const view = everything(tapes[which], shown)
      const [all, rows] = [stageItems(view, Infinity), stageItems(view, 40, centre)]
      const start = all.findIndex(({ cue, part }) => cue === rows[0].cue && part === rows[0].part)
      assert.equal(rows, all.slice(start, centre ? start + rows.length : undefined))
      assert.ok(rows.reduce((sum, row) => sum + row.to - row.from, 0) < 14_000)
      assert.ok(rows.every(({ cue, from, to }) => tapes[which].cues[cue].text.slice(from, to).isWellFormed()))
    },
  )
  await fc.assert(property, { seed: 1, numRuns: 200 })
})

test.run()
