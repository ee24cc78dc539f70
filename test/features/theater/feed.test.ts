import * as fc from 'fast-check'
import { test } from 'uvu'
import * as assert from 'uvu/assert'
import { LogBuilder } from '../../../src/core/log/builder.ts'
import { parseLog } from '../../../src/core/log/index.ts'
import { applyPatch } from '../../../src/core/timeline/patch.ts'
import { Player } from '../../../src/core/timeline/player.ts'
import { record, Recorder } from '../../../src/core/timeline/recorder.ts'
import { createTape } from '../../../src/core/timeline/tape.ts'
import { tapeLines } from '../../../src/features/theater/feed.ts'
import { scriptedRun } from '../../core/timeline/scripted-run.ts'
import { makeLog } from '../../rig/make-log.ts'

const rowsOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
const plain = ({ beats, ...rest }) => ({
  ...rest,
  beats: ['times', 'blocks', 'ends'].map((column) => [...beats[column].subarray(0, beats.length)]),
})

function drain(next, tape, cursor) {
  for (let line; (line = next());) {
    applyPatch(tape, JSON.parse(JSON.stringify(line.patch)))
    Object.assign(cursor, { recording: line.recording, from: tape.beats.length })
  }
}

/** What dsh announces, in order: from format 2 on, an attempt's chunks come apart, ahead of the event. */
function happenings(event) {
  const chunks = (event.data.stream ?? []).flatMap((record) => {
    if (record.chunk) return [record]
    let time = record.time0
    return (record.texts ?? record.args).map((text, k) => ({
      time: (time += record.dt[k - 1] ?? 0),
      chunk: { ...record, type: record.type.replace('chunks', 'delta'), text, argumentsDelta: text },
    }))
  })
  const start = event.data.stream ? [(builder) => builder.startLive(event.data.turn, event.data.step)] : []
  return [
    ...start,
    ...chunks.map(
      ({ chunk, time }) =>
        (builder) =>
          builder.addLive(chunk, time),
    ),
    (builder) => builder.add(event),
  ]
}

for (const format of [0, 4]) {
  test(`format ${format}: however a page reads and reconnects, it ends with the tape of the whole log`, async () => {
    const text = scriptedRun({ format })
    const [header, ...events] = rowsOf(text)
    const moves = fc.iterator(fc.constantFrom('wait', 'read', 'reconnect'), { minLength: Infinity })
    const property = fc.property(moves, (moves) => {
      const builder = new LogBuilder(header)
      const [tape, cursor] = [createTape(), { from: 0 }]
      let next = tapeLines(builder.log, cursor)
      for (const happen of events.flatMap(happenings)) {
        happen(builder)
        const move = moves.next().value
        if (move === 'reconnect') next = tapeLines(builder.log, cursor)
        if (move !== 'wait') drain(next, tape, cursor)
      }
      drain(next, tape, cursor)
      assert.equal(plain(tape), plain(record(parseLog(text))))
    })
    await fc.assert(property, { seed: 1 })
  })
}

test('a long session comes in several lines, and from the start for a cursor of another recording', () => {
  const log = parseLog(makeLog({ deltas: 60_000, shape: 'huge-block' }))
  const tape = createTape()
  drain(tapeLines(log, { recording: 'before a restart', from: 500 }), tape, {})
  assert.equal(plain(tape), plain(record(log)))
  assert.ok(tapeLines(log, { from: 0 })().patch.gaps.length < 30_000)
})

test('as a session grows, a paused player keeps its place and a live one follows', () => {
  const [header, ...events] = rowsOf(scriptedRun({ format: 0 }))
  const builder = new LogBuilder(header)
  const recorder = new Recorder(builder.log)
  events.splice(0, 12).forEach((event) => builder.add(event))
  const [paused, live] = [0, 1].map(() => new Player(recorder.update(), { followed: true }))
  paused.step(1)
  live.toEnd()
  assert.is(live.state, 'live')
  events.forEach((event) => builder.add(event))
  const tape = recorder.update()
  for (const player of [paused, live]) player.grew()
  assert.equal([paused.shown, live.shown, live.state], [2, tape.beats.length, 'ended'])
})

test.run()
